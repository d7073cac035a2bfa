package poi

import (
	"slices"
	"strings"

	"github.com/redrain/redrain/cache"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/poi/internal/atlas"
	"github.com/redrain/redrain/poi/internal/grid"
	"github.com/redrain/redrain/poi/internal/settable"
)

// POI is a place in a set.
type POI struct {
	ID, Name, District string
	Point              geo.Point
}

// Index reads the places of one generation, and may be used only under a lease
// of it. It never touches the database, and is safe for concurrent use.
type Index struct {
	revision  int64
	districts *atlas.Districts // nil in a generation without places
	sets      []indexedSet     // by id
	setsByID  map[string]*settable.Table
	layers    []gridLayer // the base, and the delta if there is one
	// districtsWithPoints is made on first use, from what is on the heap.
	districtsWithPoints func() map[string]bool
}

type indexedSet struct {
	id    string
	table *settable.Table
	// These are the table's. With thousands of sets, a search would wait for each table's memory.
	records settable.Records
	chains  []geo.DistrictChain
}

type gridLayer struct {
	segment *cache.Segment
	grid    *grid.Grid
	sets    []int32 // for each member, its place in Index.sets, or replacedSet
}

// replacedSet marks entries that stay in the base until the next merge.
const replacedSet = -1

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

func (ix *Index) row(set, id string) (row settable.Row, districts geo.DistrictChain, ok bool) {
	table, ok := ix.setsByID[set]
	if !ok {
		return row, "", false
	}
	row, ok = table.Get(id)
	return row, table.Chains[row.Chain], ok
}

// DistrictAt returns the smallest boundary that holds p. The first call after
// districts have changed decodes them, and other calls wait for it.
func (ix *Index) DistrictAt(p geo.Point) (id string, ok bool) {
	if ix.districts == nil {
		return "", false
	}
	locator, err := ix.districts.Locator()
	if err != nil {
		return "", false // the segment is damaged, which the cache finds and mends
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

// DistrictsOf returns the sorted ids of the districts that are the smallest of a POI of a set.
// The slice may outlive the lease, but is shared and must not be changed.
func (ix *Index) DistrictsOf(set string) []string {
	table, ok := ix.setsByID[set]
	if !ok {
		return nil
	}
	return table.SmallestDistricts()
}

// ChainsOf returns the different chains of districts that the POIs of a set
// have, but for the empty one. The slice is like that of [Index.DistrictsOf].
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
