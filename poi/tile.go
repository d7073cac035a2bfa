package poi

import (
	"cmp"
	"slices"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/poi/internal/quadtree"
)

// maxTileSteps is about a millisecond of counting: some nine dense sets, or fewer where a cell holds many chains.
const maxTileSteps = 200_000

// TileQuery asks for the task points in a web map tile.
type TileQuery struct {
	// Z is from 0 to 20. X and Y are below 2^Z, and count from the north-west.
	Z, X, Y uint32
	// Datum is that of the tile's edges: a point lies in the tile that holds its coordinates in it.
	Datum geo.Datum
	// Limit is how many points are listed one by one.
	Limit int
}

// Cluster stands for the task points in a part of a tile.
type Cluster struct {
	Point geo.Point // their mean, in the query's datum
	Count int64
}

// Tile returns a tile's live task points, by set, POI id and task, with no distance and in WGS-84. If they are
// over the limit, it returns up to 256 clusters instead, whose counts are exact. The plan must be this index's.
//
// A tile holds its western and northern edges. The last column also holds 180° east,
// and the first and last rows all that lies beyond 85.05°, where a web map ends.
func (ix *Index) Tile(plan *TilePlan, q TileQuery) ([]Hit, []Cluster) {
	tile, cells := quadtree.NewSquare(uint(q.Z), q.X, q.Y), new(quadtree.Cells)
	// Each set costs by the number of cells. So where very many are live, the clusters get coarser instead of slower.
	for _, depth := range []uint{quadtree.MaxDepth, 3, 2, 0} {
		if cells.Reset(tile, depth); ix.countTrees(cells, plan, q.Datum, depth == 0) {
			break
		}
	}
	for i := range plan.sets {
		ix.countSubsets(cells, &plan.sets[i], tile, q.Datum)
	}
	if cells.Points == 0 {
		return nil, nil
	}
	if cells.Points <= int64(q.Limit) {
		return ix.listTile(plan, tile, q.Datum), nil
	}
	var clusters []Cluster
	for mean, count := range cells.All() {
		clusters = append(clusters, Cluster{mean.Point(), count})
	}
	return nil, clusters
}

// countTrees reports false if it gave up.
func (ix *Index) countTrees(cells *quadtree.Cells, plan *TilePlan, datum geo.Datum, atAnyCost bool) bool {
	for i := range plan.sets {
		if cells.Steps > maxTileSteps && !atAnyCost {
			return false
		}
		if set := &plan.sets[i]; set.hasWeight() {
			cells.AddTree(ix.sets[set.number].trees.In(datum), &set.weights)
		}
	}
	return true
}

// countSubsets adds the places that have stock of their own, and takes back those that are paused.
func (ix *Index) countSubsets(cells *quadtree.Cells, set *plannedSet, tile quadtree.Square, datum geo.Datum) {
	for i := range set.tasks {
		task, indexed := &set.tasks[i], &ix.sets[set.number]
		task.visitStocked(indexed, tile, datum, func(e quadtree.Entry) { cells.Add(e.Position, 1) })
		for _, e := range task.Except.within(indexed.table, tile, datum, false) {
			if task.liveIn(e.Chain) {
				cells.Add(e.Position, -1)
			}
		}
	}
}

// visitStocked visits the live places of a task with Only. They are usually most of their set, whose tree
// then finds them with nothing to prepare. In a much larger set that would read too many others.
func (t *TileTask) visitStocked(set *indexedSet, tile quadtree.Square, datum geo.Datum, visit func(quadtree.Entry)) {
	if t.Only == nil {
		return
	}
	ifStocked := func(e quadtree.Entry) {
		if t.Slots.Has(e.Offset / slotBytes) {
			visit(e)
		}
	}
	if set.table.Stats().Keys <= len(t.Only.IDs)*3/2 {
		set.trees.In(datum).Visit(tile, &quadtree.Weights{Everywhere: 1}, ifStocked)
		return
	}
	for _, e := range t.Only.within(set.table, tile, datum, true) {
		ifStocked(e)
	}
}

func (ix *Index) listTile(plan *TilePlan, tile quadtree.Square, datum geo.Datum) (hits []Hit) {
	var found []candidate
	for i := range plan.sets {
		planned := &plan.sets[i]
		set := &ix.sets[planned.number]
		found = planned.appendLive(found[:0], set, tile, datum)
		slices.SortFunc(found, func(a, b candidate) int { return cmp.Or(cmp.Compare(a.offset, b.offset), cmp.Compare(a.task, b.task)) })
		for _, c := range found {
			id, row := set.records.At(c.offset)
			hits = append(hits, Hit{Task: c.task, ID: id, Name: row.Name, Point: row.Point()})
		}
	}
	return hits
}

func (p *plannedSet) appendLive(found []candidate, set *indexedSet, tile quadtree.Square, datum geo.Datum) []candidate {
	for _, task := range p.tasks {
		task.visitStocked(set, tile, datum, func(e quadtree.Entry) {
			found = append(found, candidate{task: task.Number, offset: e.Offset})
		})
	}
	if p.hasWeight() {
		set.trees.In(datum).Visit(tile, &p.weights, func(e quadtree.Entry) {
			id, _ := set.records.At(e.Offset)
			for _, task := range p.tasks {
				if task.Only == nil && task.liveIn(e.Chain) && !task.Except.has(id) {
					found = append(found, candidate{task: task.Number, offset: e.Offset})
				}
			}
		})
	}
	return found
}
