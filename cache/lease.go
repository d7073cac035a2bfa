package cache

import (
	"math/rand/v2"
	"sync"
	"sync/atomic"
)

// readerStripes spreads the count of readers, so that cores seldom write to the same cache line.
const readerStripes = 32

type readerCount struct {
	atomic.Int64
	_ [120]byte // a pair of cache lines each
}

// served is a generation with its view and its readers.
type served[V any] struct {
	readers [readerStripes]readerCount
	*Generation
	view    V
	version Version
	retired atomic.Bool
	idle    chan struct{} // signalled when a stripe of a retired generation empties

	offering sync.Once // makes the offer when a follower first asks
	offer    offer
}

// Lease keeps one generation mapped. No byte of a segment, nor a string or a
// slice that points into one, may be used after Release. Hold it briefly: while
// an old generation is leased, the serving one cannot be replaced.
type Lease[V any] struct {
	served *served[V]
	count  *readerCount
}

// Acquire leases the serving generation, without a lock or an allocation.
// It reports false while there is none that holds every part, and after Close.
func (c *Cache[V]) Acquire() (Lease[V], bool) {
	for { // repeats only when a swap falls between the two loads
		s := c.serving.Load()
		if s == nil {
			return Lease[V]{}, false
		}
		lease := Lease[V]{served: s, count: &s.readers[rand.Uint32()%readerStripes]}
		lease.count.Add(1)
		// Still serving after we were counted: whoever retires it will see us.
		if c.serving.Load() == s {
			return lease, true
		}
		lease.Release()
	}
}

// View returns what [Options.Load] made of the generation.
func (l Lease[V]) View() V { return l.served.view }

// Release ends the lease. Call it exactly once; on the zero Lease it does nothing.
func (l Lease[V]) Release() {
	if l.served == nil {
		return
	}
	left := l.count.Add(-1)
	if left < 0 {
		panic("cache: a lease was released twice")
	}
	if left == 0 && l.served.retired.Load() {
		notify(l.served.idle)
	}
}

// drain waits for the readers of a generation that no longer serves, and
// releases its segments.
func (s *served[V]) drain() {
	s.retired.Store(true)
	for i := range s.readers {
		for s.readers[i].Load() > 0 {
			<-s.idle
		}
	}
	releaseAll(s.outputs)
}
