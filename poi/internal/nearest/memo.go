package nearest

const (
	memoBits  = 9
	memoSlots = 1 << memoBits
	memoPairs = memoSlots / 2 // a table half empty keeps probes short, and always ends them
)

// Memo remembers the tasks of up to 256 pairs of set and chain, and starts
// afresh at the next. Unlike a map, it is emptied in the time it took to fill.
type Memo struct {
	slots [memoSlots]memoSlot
	used  []uint16
	tasks []int32
}

type memoSlot struct {
	pair       uint64 // 0 when free
	start, end uint32 // in tasks
}

// Reset forgets everything.
func (m *Memo) Reset() {
	for _, i := range m.used {
		m.slots[i].pair = 0
	}
	m.used, m.tasks = m.used[:0], m.tasks[:0]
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
	if len(m.used) == memoPairs {
		m.Reset()
	}
	pair, start := pairOf(set, chain), len(m.tasks)
	i := m.find(pair)
	m.used, m.tasks = append(m.used, i), append(m.tasks, tasks...)
	m.slots[i] = memoSlot{pair: pair, start: uint32(start), end: uint32(len(m.tasks))}
}

// find returns the slot that holds pair, or the free one where it belongs.
func (m *Memo) find(pair uint64) uint16 {
	const goldenRatio = 0x9E3779B97F4A7C15
	i := uint16(pair * goldenRatio >> (64 - memoBits))
	for m.slots[i].pair != pair && m.slots[i].pair != 0 {
		i = (i + 1) % memoSlots
	}
	return i
}

func pairOf(set int32, chain uint32) uint64 { return uint64(set+1)<<32 | uint64(chain) }
