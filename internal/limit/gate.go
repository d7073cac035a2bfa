package limit

import (
	"context"
	"errors"
	"sync/atomic"
	"time"
)

// ErrBusy says that work was dropped before it began.
var ErrBusy = errors.New("too many requests of this kind are waiting")

// Gate lets a few work at once, and a bounded line wait for a bounded time.
type Gate struct {
	working chan struct{}
	waiting atomic.Int64
	line    int64
	maxWait time.Duration
}

// NewGate returns an empty gate. With a maxWait of 0, only a caller's context ends its wait.
func NewGate(atOnce, line int, maxWait time.Duration) *Gate {
	return &Gate{working: make(chan struct{}, atOnce), line: int64(line), maxWait: maxWait}
}

// Enter waits for a turn, which Leave must end. It fails with [ErrBusy] or the context's error.
func (g *Gate) Enter(ctx context.Context) error {
	if g.TryEnter() {
		return nil
	}
	defer g.waiting.Add(-1)
	if g.waiting.Add(1) > g.line {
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

// TryEnter takes a turn only if one is free.
func (g *Gate) TryEnter() bool {
	select {
	case g.working <- struct{}{}:
		return true
	default:
		return false
	}
}

// Leave ends a turn.
func (g *Gate) Leave() { <-g.working }

// Waiting returns the length of the line.
func (g *Gate) Waiting() int { return int(g.waiting.Load()) }
