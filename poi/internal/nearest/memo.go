package nearest

import (
	"math/bits"
	"slices"
)

// A memo starts small enough to stay in the processor's cache.
const leastMemoSlots, mostMemoSlots = 1 << 9, 1 << 17

// Memo remembers the tasks of up to 65,536 pairs of set and chain, and starts
// afresh at the next. Unlike a map, it is emptied in the time it took to fill.
type Memo struct {
	slots []memoSlot // a power of two of them
	used  []uint32
	tasks []int32
	moved []memoSlot // scratch of grow
}

type memoSlot struct {
	pair       uint64 // 0 when free
	start, end uint32 // in tasks
}

// Reset forgets everything. It comes before the first use.
func (m *Memo) Reset() {
	m.resize(leastMemoSlots)
	m.tasks = m.tasks[:0]
}

// resize leaves all slots free.
func (m *Memo) resize(slots int) {
	for _, i := range m.used {
		m.slots[i].pair = 0
	}
	m.used, m.slots = m.used[:0], slices.Grow(m.slots[:0], slots)[:slots]
}

// Get returns what was put for a pair.
func (m *Memo) Get(set int32, chain uint32) (tasks []int32, ok bool) {
	slot := &m.slots[m.find(pairOf(set, chain))]
	if slot.pair == 0 {
		return nil, false
	}
	return m.tasks[slot.start:slot.end], true
}

// Put keeps a copy of the tasks of a new pair.
func (m *Memo) Put(set int32, chain uint32, tasks []int32) {
	switch full := 2*len(m.used) == len(m.slots); { // a table half empty keeps probes short, and always ends them
	case full && len(m.slots) == mostMemoSlots:
		m.Reset()
	case full:
		m.grow()
	}
	start := len(m.tasks)
	m.tasks = append(m.tasks, tasks...)
	m.place(memoSlot{pair: pairOf(set, chain), start: uint32(start), end: uint32(len(m.tasks))})
}

func (m *Memo) grow() {
	m.moved = m.moved[:0]
	for _, i := range m.used {
		m.moved = append(m.moved, m.slots[i])
	}
	m.resize(4 * len(m.slots))
	for _, slot := range m.moved {
		m.place(slot)
	}
}

func (m *Memo) place(slot memoSlot) {
	i := m.find(slot.pair)
	m.slots[i], m.used = slot, append(m.used, i)
}

// find returns the slot that holds pair, or the free one where it belongs.
func (m *Memo) find(pair uint64) uint32 {
	const goldenRatio = 0x9E3779B97F4A7C15
	last := uint32(len(m.slots) - 1)
	i := uint32(pair * goldenRatio >> (64 - bits.Len32(last)))
	for m.slots[i].pair != pair && m.slots[i].pair != 0 {
		i = (i + 1) & last
	}
	return i
}

func pairOf(set int32, chain uint32) uint64 { return uint64(set+1)<<32 | uint64(chain) }
