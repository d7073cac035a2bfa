package nearest

import (
	"container/heap"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/poi/internal/grid"
)

// Cell is the entries of one live group in one cell of a grid.
type Cell struct {
	// LeastMeters is no more than the distance to any of them.
	LeastMeters float64
	Row         geo.Row
	Column      int
	Group       grid.Group
	Layer       int
}

// Cells holds those that wait to be read. Most never are, since the nearest
// fill the limit, so it is a heap and not a sorted list.
type Cells struct {
	cells   cellHeap
	ordered bool
}

// Reset empties the queue.
func (q *Cells) Reset() { q.cells = q.cells[:0] }

// Add queues a cell.
func (q *Cells) Add(c Cell) { q.cells, q.ordered = append(q.cells, c), false }

// TakeNearest removes the nearest cell, unless it lies beyond a distance.
func (q *Cells) TakeNearest(withinMeters float64) (c Cell, ok bool) {
	if !q.ordered {
		heap.Init(&q.cells)
		q.ordered = true
	}
	if len(q.cells) == 0 || q.cells[0].LeastMeters > withinMeters {
		return c, false
	}
	c = q.cells[0]
	heap.Pop(&q.cells)
	return c, true
}

type cellHeap []Cell

func (h *cellHeap) Len() int           { return len(*h) }
func (h *cellHeap) Less(i, j int) bool { return (*h)[i].LeastMeters < (*h)[j].LeastMeters }
func (h *cellHeap) Swap(i, j int)      { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *cellHeap) Push(c any)         { *h = append(*h, c.(Cell)) }

// Pop returns nothing, since boxing the cell would allocate.
func (h *cellHeap) Pop() any {
	*h = (*h)[:len(*h)-1]
	return nil
}
