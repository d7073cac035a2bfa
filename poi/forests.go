package poi

import (
	"context"
	"maps"
	"slices"

	"github.com/redrain/redrain/cache"
	"github.com/redrain/redrain/poi/internal/quadtree"
	"github.com/redrain/redrain/poi/internal/tables"
)

// The segments behind tiles and the national map lie outside placesPrefix, and have a version of their own.
const (
	mapLayout      = "map/v1/"
	baseForest     = mapLayout + "base"
	deltaForest    = mapLayout + "delta"
	nestingSegment = mapLayout + "districts"
)

func (b *placesBuild) buildNesting(context.Context) error {
	_, err := b.keepOrCreate(nestingSegment, b.last.DistrictsHash == b.next.DistrictsHash, func(out *cache.SegmentWriter) error {
		return tables.WriteNesting(out, b.districts)
	})
	return err
}

// buildForests gives each grid a forest with the trees of its sets. A set's trees
// are built once, and copied when its grid is built again or merged.
func (b *placesBuild) buildForests(ctx context.Context) error {
	last, built := map[string]*quadtree.Forest{}, map[string]quadtree.Trees{}
	for _, name := range []string{baseForest, deltaForest} {
		if segment, ok := b.build.Previous(name); ok {
			forest, err := quadtree.Open(segment)
			if err != nil {
				return err
			}
			last[name] = forest
			maps.Copy(built, forest.Trees)
		}
	}
	for name, gridName := range map[string]string{baseForest: baseSegment, deltaForest: deltaSegment} {
		grid, ok := b.grids[gridName]
		if !ok {
			continue
		}
		sets, err := b.tablesIn(grid)
		if err != nil {
			return err
		}
		_, err = b.keepOrCreate(name, covers(last[name], grid, sets), func(out *cache.SegmentWriter) error {
			return writeForest(ctx, quadtree.NewWriter(out, grid.Hash(), b.build.ScratchDir()), sets, built)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// tablesIn returns, by their hashes, the tables of those of a grid's sets that have not been replaced.
func (b *placesBuild) tablesIn(grid *cache.Segment) (map[string]*cache.Segment, error) {
	members, err := membersOf(grid)
	inGrid, sets := map[string]bool{}, map[string]*cache.Segment{}
	for _, member := range members {
		inGrid[member.Table] = true
	}
	for _, table := range b.setTables {
		if inGrid[table.Hash()] {
			sets[table.Hash()] = table
		}
	}
	return sets, err
}

func covers(forest *quadtree.Forest, grid *cache.Segment, sets map[string]*cache.Segment) bool {
	if forest == nil || forest.Grid != grid.Hash() {
		return false
	}
	for hash := range sets {
		if forest.Trees[hash] == nil {
			return false
		}
	}
	return true
}

func writeForest(ctx context.Context, out *quadtree.Writer, sets map[string]*cache.Segment, built map[string]quadtree.Trees) error {
	write := func(hash string) error {
		if trees, ok := built[hash]; ok {
			return out.Copy(hash, trees)
		}
		table, err := tables.OpenSet(sets[hash])
		if err != nil {
			return err
		}
		return out.Build(ctx, table)
	}
	for _, hash := range slices.Sorted(maps.Keys(sets)) {
		if err := write(hash); err != nil {
			return err
		}
	}
	return out.Close()
}
