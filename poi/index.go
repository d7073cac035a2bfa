package poi

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/redrain/redrain/cache"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/poi/internal/grid"
	"github.com/redrain/redrain/poi/internal/quadtree"
	"github.com/redrain/redrain/poi/internal/tables"
)

// POI is a place in a set.
type POI struct {
	ID, Name, District string
	Point              geo.Point
}

// Index reads the places of one generation, and may be used only under a lease
// of it. It never touches the database, and is safe for concurrent use.
type Index struct {
	revision   int64
	districts  *tables.Districts // nil in a generation without places
	sets       []indexedSet      // by id
	setsByID   map[string]*tables.Set
	attributes map[string]*cache.Table     // by set, for those that have any
	layers     []gridLayer                 // the base, and the delta if there is one
	forests    map[string]*quadtree.Forest // by the segment's name
	boundaries map[string]Boundary
	// districtsWithPoints is worked out on first use, and reads no mapped memory.
	districtsWithPoints func() map[string]bool
}

type indexedSet struct {
	id    string
	table *tables.Set
	// These repeat the table's. With thousands of sets, going through the table would be a cache miss for each.
	records tables.Records
	chains  []geo.DistrictChain
	trees   quadtree.Trees
	grid    *grid.Grid // the one that holds the set as it is now
}

type gridLayer struct {
	segment *cache.Segment
	grid    *grid.Grid
	sets    []int32 // for each member, its place in Index.sets, or replacedSet
}

// replacedSet marks entries that stay in the base until the next merge.
const replacedSet = -1

// OpenIndex opens the segments that [Store.Part] built. It reads no points, and
// takes over from previous, which may be nil, whatever has not changed.
// A generation without places gives an empty index, and one with another layout than v3 is refused.
func OpenIndex(g *cache.Generation, previous *Index) (*Index, error) {
	if previous == nil {
		previous = &Index{}
	}
	ix := &Index{setsByID: make(map[string]*tables.Set, len(previous.sets)), attributes: map[string]*cache.Table{}, forests: map[string]*quadtree.Forest{}}
	ix.districtsWithPoints = sync.OnceValue(ix.collectDistricts)
	var err error
	for _, name := range g.Names() { // sorted, and so are the sets
		segment, _ := g.Segment(name)
		switch set, isSet := strings.CutPrefix(name, setSegmentPrefix); {
		case isSet:
			err = ix.openSet(set, segment, previous)
		case strings.HasPrefix(name, attributesPrefix):
			ix.attributes[name[len(attributesPrefix):]], err = cache.OpenTable(segment)
		case name == districtsSegment:
			err = ix.openDistricts(segment, previous)
		case name == baseSegment || name == deltaSegment:
			err = ix.openLayer(segment, previous)
		case name == baseForest || name == deltaForest:
			err = ix.openForest(name, segment, previous)
		case name == sourcesSegment:
			err = ix.openSources(segment)
		case strings.HasPrefix(name, placesPrefix):
			err = fmt.Errorf("this version of redrain reads only %s", placesLayout)
		}
		if err != nil {
			return nil, fmt.Errorf("open %s: %w", name, err)
		}
	}
	if err := cmp.Or(ix.joinLayersToSets(), ix.joinForestsToSets()); err != nil {
		return nil, err
	}
	if err := ix.openBoundaries(g, previous); err != nil {
		return nil, err
	}
	return ix, nil
}

// Revision is the store's when the places were read. It grows with every import and edit.
func (ix *Index) Revision() int64 { return ix.revision }

// SetNumber returns a set's place among the index's sets, by id and from 0.
// It reports false for a set that has not been built.
func (ix *Index) SetNumber(set string) (int, bool) {
	return slices.BinarySearchFunc(ix.sets, set, func(s indexedSet, id string) int { return strings.Compare(s.id, id) })
}

// Find returns a POI, with the smallest of its districts. Its strings are copies, and may outlive the lease.
func (ix *Index) Find(set, id string) (POI, bool) {
	row, districts, ok := ix.row(set, id)
	if !ok {
		return POI{}, false
	}
	return POI{ID: id, Name: string(row.Name), District: districts.Smallest(), Point: row.Point()}, true
}

// Locate returns where a POI lies, and all its districts, which may outlive the lease.
func (ix *Index) Locate(set, id string) (geo.Point, geo.DistrictChain, bool) {
	row, districts, ok := ix.row(set, id)
	return row.Point(), districts, ok
}

func (ix *Index) row(set, id string) (row tables.Row, districts geo.DistrictChain, ok bool) {
	table, ok := ix.setsByID[set]
	if !ok {
		return row, "", false
	}
	row, ok = table.Get(id)
	return row, table.Chains[row.Chain], ok
}

// DistrictAt returns the smallest boundary that holds p. The first call after
// districts have changed decodes them, and other calls wait for it. Later generations
// keep the decoded shapes for as long as the segment stays the same.
func (ix *Index) DistrictAt(p geo.Point) (id string, ok bool) {
	if ix.districts == nil {
		return "", false
	}
	locator, err := ix.districts.Locator()
	if err != nil {
		return "", false // the segment is damaged; the cache detects that and rebuilds it
	}
	i, ok := locator.Locate(p)
	if !ok {
		return "", false
	}
	return ix.districts.IDs[i], true
}

// DistrictName returns a district's name. One that has no boundary, and is
// known only from the column of a POI file, is named by its id.
func (ix *Index) DistrictName(id string) (name string, ok bool) {
	if ix.districts == nil {
		return "", false
	}
	if name, ok := ix.districts.Name(id); ok {
		return name, true
	}
	if ix.districtsWithPoints()[id] {
		return id, true
	}
	return "", false
}

// DistrictsOf returns the sorted ids of the districts that are the smallest for some POI of a set.
// The slice may outlive the lease, but is shared and must not be changed.
func (ix *Index) DistrictsOf(set string) []string {
	table, ok := ix.setsByID[set]
	if !ok {
		return nil
	}
	return table.SmallestDistricts()
}

// ChainsOf returns the different chains of districts that the POIs of a set have,
// except the empty one. The slice is shared, like that of [Index.DistrictsOf].
func (ix *Index) ChainsOf(set string) []geo.DistrictChain {
	table, ok := ix.setsByID[set]
	if !ok {
		return nil
	}
	return table.Chains[1:]
}

// TableStats tells how well the prefix hash suits the ids of a set.
func (ix *Index) TableStats(set string) (cache.TableStats, bool) {
	table, ok := ix.setsByID[set]
	if !ok {
		return cache.TableStats{}, false
	}
	return table.Stats(), true
}

func (ix *Index) collectDistricts() map[string]bool {
	ids := map[string]bool{}
	for _, set := range ix.sets {
		for _, id := range set.table.SmallestDistricts() {
			ids[id] = true
		}
	}
	return ids
}

func (ix *Index) openSet(id string, segment *cache.Segment, previous *Index) (err error) {
	table, ok := previous.setsByID[id]
	if !ok || table.Segment != segment {
		if table, err = tables.OpenSet(segment); err != nil {
			return err
		}
	}
	ix.sets, ix.setsByID[id] = append(ix.sets, indexedSet{id: id, table: table, records: table.Records(), chains: table.Chains}), table
	return nil
}

func (ix *Index) openSources(segment *cache.Segment) error {
	var sources buildSources
	err := json.Unmarshal(segment.Section(sourcesSection), &sources)
	ix.revision = sources.Revision
	return err
}

func (ix *Index) openDistricts(segment *cache.Segment, previous *Index) (err error) {
	if ix.districts = previous.districts; ix.districts == nil || ix.districts.Segment != segment {
		ix.districts, err = tables.OpenDistricts(segment)
	}
	return err
}

func (ix *Index) openLayer(segment *cache.Segment, previous *Index) (err error) {
	layer := gridLayer{segment: segment}
	if i := slices.IndexFunc(previous.layers, func(l gridLayer) bool { return l.segment == segment }); i >= 0 {
		layer.grid = previous.layers[i].grid
	} else if layer.grid, err = grid.Open(segment); err != nil {
		return err
	}
	ix.layers = append(ix.layers, layer)
	return nil
}

func (ix *Index) openForest(name string, segment *cache.Segment, previous *Index) (err error) {
	forest := previous.forests[name]
	if forest == nil || forest.Segment != segment {
		forest, err = quadtree.Open(segment)
	}
	ix.forests[name] = forest
	return err
}

func (ix *Index) joinForestsToSets() error {
	for _, forest := range ix.forests {
		for i := range ix.sets {
			if trees, ok := forest.Trees[ix.sets[i].table.Segment.Hash()]; ok {
				ix.sets[i].trees = trees
			}
		}
	}
	if i := slices.IndexFunc(ix.sets, func(set indexedSet) bool { return set.trees == nil }); i >= 0 {
		return fmt.Errorf("set %s has no trees for its tiles", ix.sets[i].id)
	}
	return nil
}

// joinLayersToSets checks that each set, as it is now, lies in exactly one grid.
func (ix *Index) joinLayersToSets() error {
	grids := make([]int, len(ix.sets))
	for l := range ix.layers {
		layer := &ix.layers[l]
		for _, member := range layer.grid.Members {
			i, ok := ix.SetNumber(member.Set)
			if ok && ix.sets[i].table.Segment.Hash() == member.Table {
				grids[i]++
				ix.sets[i].grid = layer.grid
			} else {
				i = replacedSet
			}
			layer.sets = append(layer.sets, int32(i))
		}
	}
	if i := slices.IndexFunc(grids, func(count int) bool { return count != 1 }); i >= 0 {
		return fmt.Errorf("set %s lies in %d grids instead of one", ix.sets[i].id, grids[i])
	}
	return nil
}
