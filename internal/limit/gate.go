package limit

import (
	"context"
	"errors"
	"sync/atomic"
	"time"
)

// ErrBusy says that work was dropped before it began.
var ErrBusy = errors.New("too many requests of this kind are waiting")

// Gate is a semaphore whose queue is bounded in length and in waiting time.
type Gate struct {
	working chan struct{}
	waiting atomic.Int64
	queue   int64
	maxWait time.Duration
}

// NewGate returns an empty gate. With a maxWait of 0, only a caller's context ends its wait.
func NewGate(atOnce, queue int, maxWait time.Duration) *Gate {
	return &Gate{working: make(chan struct{}, atOnce), queue: int64(queue), maxWait: maxWait}
}

// Enter waits for a slot, which Leave must free. It fails with [ErrBusy] or the context's error.
func (g *Gate) Enter(ctx context.Context) error {
	if g.TryEnter() {
		return nil
	}
	defer g.waiting.Add(-1)
	if g.waiting.Add(1) > g.queue {
		return ErrBusy
	}
	var tooLate <-chan time.Time
	if g.maxWait > 0 {
		tooLate = time.After(g.maxWait)
	}
	select {
	case g.working <- struct{}{}:
		return nil
	case <-tooLate:
		return ErrBusy
	case <-ctx.Done():
		return ctx.Err()
	}
}

// TryEnter takes a slot only if one is free.
func (g *Gate) TryEnter() bool {
	select {
	case g.working <- struct{}{}:
		return true
	default:
		return false
	}
}

// Leave frees a slot.
func (g *Gate) Leave() { <-g.working }

// Waiting returns the length of the queue.
func (g *Gate) Waiting() int { return int(g.waiting.Load()) }
