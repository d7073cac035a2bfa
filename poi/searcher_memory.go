package poi

import (
	"container/heap"
	"math/bits"
	"slices"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/poi/internal/grid"
)

// The types in this file are a Searcher's memory. Their zero values are ready, and
// they allocate nothing once they have grown.

// candidate is a task at a POI. Candidates rank by distance, then by set, offset and task.
type candidate struct {
	meters float64
	offset uint64
	set    int32
	task   int32
	ref    grid.Ref
}

func (c *candidate) before(other *candidate) bool {
	switch {
	case c.meters != other.meters:
		return c.meters < other.meters
	case c.set != other.set:
		return c.set < other.set
	case c.offset != other.offset:
		return c.offset < other.offset
	}
	return c.task < other.task
}

// mostShifted is the limit up to which inserting by shifting beats a heap and the sort that follows it.
const mostShifted = 256

// ranking keeps the nearest candidates.
type ranking struct {
	kept        []candidate // in order, unless the limit is over mostShifted
	limit       int
	reachMeters float64 // no candidate beyond it need be offered
}

// reset empties the ranking. The limit is at least 1.
func (r *ranking) reset(limit int) { r.kept, r.limit = r.kept[:0], limit }

func (r *ranking) full() bool { return len(r.kept) == r.limit }

// offer takes c in, if there is room or it ranks before the last.
func (r *ranking) offer(c candidate) {
	if r.limit > mostShifted {
		r.offerToHeap(c)
		return
	}
	if !r.full() {
		r.kept = append(r.kept, c)
	} else if !c.before(&r.kept[r.limit-1]) {
		return
	}
	sorted := r.kept
	i := len(sorted) - 1
	for ; i > 0 && c.meters < sorted[i-1].meters; i-- { // a quicker test than the next, for all but ties
		sorted[i] = sorted[i-1]
	}
	for ; i > 0 && c.before(&sorted[i-1]); i-- {
		sorted[i] = sorted[i-1]
	}
	sorted[i] = c
	if r.full() {
		r.reachMeters = sorted[r.limit-1].meters
	}
}

// offerToHeap only appends while there is room. From then on, the farthest candidate is at the root.
func (r *ranking) offerToHeap(c candidate) {
	switch {
	case !r.full():
		if r.kept = append(r.kept, c); !r.full() {
			return
		}
		for i := r.limit/2 - 1; i >= 0; i-- {
			r.sink(i, r.kept[i])
		}
	case c.before(&r.kept[0]):
		r.sink(0, c)
	}
	r.reachMeters = r.kept[0].meters
}

// sink puts c in the place of candidate i, or as far below it as the heap needs.
func (r *ranking) sink(i int, c candidate) {
	kept := r.kept
	for child := 2*i + 1; child < len(kept); i, child = child, 2*child+1 {
		if child+1 < len(kept) && kept[child].before(&kept[child+1]) {
			child++
		}
		if !c.before(&kept[child]) {
			break
		}
		kept[i] = kept[child]
	}
	kept[i] = c
}

// finish returns the candidates in order. None may be offered afterwards.
func (r *ranking) finish() []candidate {
	if r.limit > mostShifted {
		slices.SortFunc(r.kept, func(a, b candidate) int {
			if a.before(&b) {
				return -1
			}
			return 1 // no two are equal
		})
	}
	return r.kept
}

// queuedCell is the entries of one live group in one cell of a grid.
type queuedCell struct {
	// leastMeters is no more than the distance to any of them.
	leastMeters float64
	row         geo.Row
	column      int
	group       grid.Group
	layer       int
}

// cellQueue holds the cells that wait to be read. Most never are, since the nearest
// fill the limit, so it is a heap and not a sorted list.
type cellQueue struct {
	cells   cellHeap
	ordered bool
}

func (q *cellQueue) reset() { q.cells = q.cells[:0] }

func (q *cellQueue) add(c queuedCell) { q.cells, q.ordered = append(q.cells, c), false }

// takeNearest removes the nearest cell, unless it lies beyond a distance.
func (q *cellQueue) takeNearest(withinMeters float64) (c queuedCell, ok bool) {
	if !q.ordered {
		heap.Init(&q.cells)
		q.ordered = true
	}
	if len(q.cells) == 0 || q.cells[0].leastMeters > withinMeters {
		return c, false
	}
	c = q.cells[0]
	heap.Pop(&q.cells)
	return c, true
}

type cellHeap []queuedCell

func (h *cellHeap) Len() int           { return len(*h) }
func (h *cellHeap) Less(i, j int) bool { return (*h)[i].leastMeters < (*h)[j].leastMeters }
func (h *cellHeap) Swap(i, j int)      { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *cellHeap) Push(c any)         { *h = append(*h, c.(queuedCell)) }

// Pop returns nothing, since boxing the cell would allocate.
func (h *cellHeap) Pop() any {
	*h = (*h)[:len(*h)-1]
	return nil
}

// A memo starts small enough to stay in the processor's cache.
const leastMemoSlots, mostMemoSlots = 1 << 9, 1 << 17

// taskMemo remembers the tasks of up to 65,536 pairs of set and chain, and then starts
// afresh. Unlike a map, emptying it costs only as much as it holds.
type taskMemo struct {
	slots []memoSlot // a power of two of them
	used  []uint32
	tasks []int32
	moved []memoSlot // scratch of grow
}

type memoSlot struct {
	pair       uint64 // 0 when free
	start, end uint32 // in tasks
}

// reset forgets everything. It comes before the first use.
func (m *taskMemo) reset() {
	m.resize(leastMemoSlots)
	m.tasks = m.tasks[:0]
}

// resize leaves all slots free.
func (m *taskMemo) resize(slots int) {
	for _, i := range m.used {
		m.slots[i].pair = 0
	}
	m.used, m.slots = m.used[:0], slices.Grow(m.slots[:0], slots)[:slots]
}

// get returns what was put for a pair.
func (m *taskMemo) get(set int32, chain uint32) (tasks []int32, ok bool) {
	slot := &m.slots[m.find(pairOf(set, chain))]
	if slot.pair == 0 {
		return nil, false
	}
	return m.tasks[slot.start:slot.end], true
}

// put keeps a copy of the tasks of a new pair.
func (m *taskMemo) put(set int32, chain uint32, tasks []int32) {
	switch full := 2*len(m.used) == len(m.slots); { // a table half empty keeps probes short, and always ends them
	case full && len(m.slots) == mostMemoSlots:
		m.reset()
	case full:
		m.grow()
	}
	start := len(m.tasks)
	m.tasks = append(m.tasks, tasks...)
	m.place(memoSlot{pair: pairOf(set, chain), start: uint32(start), end: uint32(len(m.tasks))})
}

func (m *taskMemo) grow() {
	m.moved = m.moved[:0]
	for _, i := range m.used {
		m.moved = append(m.moved, m.slots[i])
	}
	m.resize(4 * len(m.slots))
	for _, slot := range m.moved {
		m.place(slot)
	}
}

func (m *taskMemo) place(slot memoSlot) {
	i := m.find(slot.pair)
	m.slots[i], m.used = slot, append(m.used, i)
}

// find returns the slot that holds pair, or the free one where it belongs.
func (m *taskMemo) find(pair uint64) uint32 {
	const goldenRatio = 0x9E3779B97F4A7C15
	last := uint32(len(m.slots) - 1)
	i := uint32(pair * goldenRatio >> (64 - bits.Len32(last)))
	for m.slots[i].pair != pair && m.slots[i].pair != 0 {
		i = (i + 1) & last
	}
	return i
}

func pairOf(set int32, chain uint32) uint64 { return uint64(set+1)<<32 | uint64(chain) }
