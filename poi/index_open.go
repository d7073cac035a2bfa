package poi

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/redrain/redrain/cache"
	"github.com/redrain/redrain/poi/internal/atlas"
	"github.com/redrain/redrain/poi/internal/grid"
	"github.com/redrain/redrain/poi/internal/settable"
)

// OpenIndex opens the segments that [Store.Part] built. It reads no points, and
// takes over from previous, which may be nil, whatever has not changed.
// A generation without places gives an empty index.
func OpenIndex(g *cache.Generation, previous *Index) (*Index, error) {
	if previous == nil {
		previous = &Index{}
	}
	ix := &Index{setsByID: make(map[string]*settable.Table, len(previous.sets))}
	ix.districtsWithPoints = sync.OnceValue(ix.collectDistricts)
	var err error
	for _, name := range g.Names() { // sorted, and so are the sets
		segment, _ := g.Segment(name)
		switch set, isSet := strings.CutPrefix(name, setSegmentPrefix); {
		case isSet:
			err = ix.openSet(set, segment, previous)
		case name == districtsSegment:
			err = ix.openDistricts(segment, previous)
		case name == baseSegment || name == deltaSegment:
			err = ix.openLayer(segment, previous)
		case name == sourcesSegment:
			err = ix.openSources(segment)
		case strings.HasPrefix(name, placesPrefix):
			err = fmt.Errorf("this version of redrain reads only %s", placesLayout)
		}
		if err != nil {
			return nil, fmt.Errorf("open %s: %w", name, err)
		}
	}
	if err := ix.joinLayersToSets(); err != nil {
		return nil, err
	}
	return ix, nil
}

func (ix *Index) openSet(id string, segment *cache.Segment, previous *Index) (err error) {
	table, ok := previous.setsByID[id]
	if !ok || table.Segment != segment {
		if table, err = settable.Open(segment); err != nil {
			return err
		}
	}
	ix.sets, ix.setsByID[id] = append(ix.sets, indexedSet{id, table, table.Records(), table.Chains}), table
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
		ix.districts, err = atlas.Open(segment)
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

// joinLayersToSets checks that each set, as it is now, lies in exactly one grid.
func (ix *Index) joinLayersToSets() error {
	grids := make([]int, len(ix.sets))
	for l := range ix.layers {
		layer := &ix.layers[l]
		for _, member := range layer.grid.Members {
			i, ok := ix.SetNumber(member.Set)
			if ok && ix.sets[i].table.Segment.Hash() == member.Table {
				grids[i]++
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
