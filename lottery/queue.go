package lottery

import (
	"sync/atomic"
	"time"
)

const queueLength = 4096

// ticket is a draw that waits for its answer.
type ticket struct {
	Request
	arrived time.Time
	// claimed is set once: by the batch that makes the draw, or by the caller who gives it up.
	claimed  atomic.Bool
	answered chan struct{}
	result   Result
	err      error
	replayed bool
}

func (t *ticket) claim() bool { return t.claimed.CompareAndSwap(false, true) }

// Queued counts the draws that wait for a batch. It is cheap enough to ask before each is even read.
func (l *Ledger) Queued() (draws int, full bool) { return len(l.queue), len(l.queue) == cap(l.queue) }

// QueueTime returns the longest that any draw now in the queue can have waited.
func (l *Ledger) QueueTime() time.Duration {
	if since := l.lastTaken.Load(); since != nil && len(l.queue) > 0 {
		return time.Since(*since)
	}
	return 0
}

// gather takes a batch from the queue, and passes over draws that were given up.
func (l *Ledger) gather(next *ticket) []*ticket {
	var tickets []*ticket
	for {
		if next.claim() {
			tickets = append(tickets, next)
		}
		if len(tickets) == batchLength || len(l.queue) == 0 {
			l.lastTaken.Store(&next.arrived)
			return tickets
		}
		next = <-l.queue
	}
}
