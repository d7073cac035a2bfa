package shape

import (
	"iter"

	"github.com/paulmach/orb"
)

const (
	maxDepth      = 20 // squares of 38 m
	smallsPerLeaf = 2
)

// Tree is a quadtree over the bounds of shapes.
type Tree struct {
	shapes []*Shape
	nodes  []node
	leaves []placement
}

// node is a square: a leaf with leaves[first:end], or the parent of four nodes from children on.
type node struct {
	children, first, end int32
}

// placement puts a shape on the map. One that spans 180° has two, a turn apart.
type placement struct {
	bound orb.Bound
	shape int32
	turns int32
}

// NewTree indexes shapes.
func NewTree(shapes []*Shape) *Tree {
	var all []placement
	for i, s := range shapes {
		for turns := int32(-1); turns <= 1; turns++ {
			bound := s.bound
			bound.Min[0] -= 360 * float64(turns)
			bound.Max[0] -= 360 * float64(turns)
			all = append(all, placement{bound, int32(i), turns})
		}
	}
	t := &Tree{shapes: shapes, nodes: make([]node, 1)}
	t.fill(0, orb.Point{}, 180, all, 0)
	return t
}

// fill splits a square while it holds several shapes that are small beside it.
// Large ones do not count, or many that overlap would be split without end.
func (t *Tree) fill(at int32, center orb.Point, half float64, candidates []placement, depth int) {
	square := center.Bound().Pad(half + 1e-9) // leafAt may round a point into the next square
	var inside []placement
	smalls := 0
	for _, p := range candidates {
		if p.bound.Intersects(square) {
			inside = append(inside, p)
			if max(p.bound.Right()-p.bound.Left(), p.bound.Top()-p.bound.Bottom()) < 4*half {
				smalls++
			}
		}
	}
	if smalls <= smallsPerLeaf || depth == maxDepth {
		t.nodes[at] = node{first: int32(len(t.leaves)), end: int32(len(t.leaves) + len(inside))}
		t.leaves = append(t.leaves, inside...)
		return
	}
	children := int32(len(t.nodes))
	t.nodes[at].children = children
	t.nodes = append(t.nodes, make([]node, 4)...)
	for quarter := range int32(4) {
		t.fill(children+quarter, quarterCenter(center, half, quarter), half/2, inside, depth+1)
	}
}

// quarterCenter takes the eastern half for bit 0 and the northern half for bit 1.
func quarterCenter(center orb.Point, half float64, quarter int32) orb.Point {
	return orb.Point{center[0] + (float64(quarter&1)-0.5)*half, center[1] + (float64(quarter>>1)-0.5)*half}
}

// Holding yields the index of each shape that holds the point, in order.
func (t *Tree) Holding(x, y float64) iter.Seq[int] {
	return func(yield func(int) bool) {
		candidates := t.leafAt(x, y)
		for i := range candidates {
			p := &candidates[i]
			if holds(p.bound, x, y) && t.shapes[p.shape].Contains(x+360*float64(p.turns), y) && !yield(int(p.shape)) {
				return
			}
		}
	}
}

func (t *Tree) leafAt(x, y float64) []placement {
	// One bit of each coordinate picks the quarter at each depth, without a branch.
	const cellsPerDegree = (1 << maxDepth) / 360.0
	column, row := min(int32((x+180)*cellsPerDegree), 1<<maxDepth-1), int32((y+180)*cellsPerDegree)
	n := t.nodes[0]
	for bit := maxDepth - 1; n.children != 0; bit-- {
		n = t.nodes[n.children+(column>>bit&1)+2*(row>>bit&1)]
	}
	return t.leaves[n.first:n.end]
}
