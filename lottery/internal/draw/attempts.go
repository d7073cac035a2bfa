package draw

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/redrain/redrain/internal/limit"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// This file runs a batch until each of its draws has an answer: again after a race, and in halves after a fault.

const (
	batchTimeout = 10 * time.Second
	backOffStep  = time.Millisecond
)

// attempt is what a batch starts from.
type attempt struct {
	calls []*call
	// stripe is the batch's row of the config lock. Sharing one with another node only costs waiting.
	stripe int
	known  quarantine
	locks  rowLocks
}

// rowLocks are the rows that an attempt locks as it reads them, and so keeps for one round trip.
// A first attempt has none. A later one has what the one before it wanted to change, so that it need not lose again.
type rowLocks struct {
	prizes  []tables.PrizeKey
	players []string
	pools   []tables.PoolKey
}

func (l rowLocks) any() bool { return len(l.prizes)+len(l.players)+len(l.pools) > 0 }

func (e *Engine) commit(ctx context.Context, lane int, calls []*call) {
	ctx, cancel := context.WithTimeout(ctx, batchTimeout)
	defer cancel()
	a := attempt{calls: calls, stripe: tables.FirstBatchStripe + (e.Nodes.Rank()*maxLanes+lane)%tables.BatchStripes}
	if len(calls) > 1 { // a lone draw has no others to spoil, so it may see whether the fault is repaired
		a.known = e.damage.current(e.Now())
	}
	e.commitOrSplit(ctx, a)
}

// commitOrSplit halves a batch that fails on some draws' rows until one fails
// alone. The owner of that draw's rows goes into quarantine, which spares the
// remaining halves and later batches the same search.
func (e *Engine) commitOrSplit(ctx context.Context, a attempt) {
	b, err := e.commitUntilWon(ctx, a)
	if err == nil {
		for i := range b.entries {
			e.answer(b.entries[i].call, b.entries[i].outcome)
		}
		return
	}
	a.calls = unanswered(a.calls)
	fault := asRowFault(err)
	switch half := len(a.calls) / 2; {
	case fault == nil || b == nil || len(a.calls) == 0:
		e.noteFailure(false, "")
		for _, c := range a.calls {
			e.answer(c, outcome{err: fmt.Errorf("commit draws: %w", err)})
		}
	case len(b.entries) > 1:
		for _, calls := range [...][]*call{a.calls[:half], a.calls[half:]} {
			if a.calls, a.known = calls, e.damage.current(e.Now()); len(calls) > 0 {
				e.commitOrSplit(ctx, a)
			}
		}
	default:
		e.failAlone(ctx, a, fault.owner(&b.entries[0]), err)
	}
}

// failAlone still repeats the answer that the draw's key may have, for which the damaged rows are not needed.
func (e *Engine) failAlone(ctx context.Context, a attempt, of owner, cause error) {
	c := a.calls[0]
	cause = fmt.Errorf("draw of player %q in campaign %q, task %q: %w", c.Player, c.Campaign, c.Task, cause)
	e.noteFailure(true, c.Campaign)
	e.damage.add(of, fmt.Errorf("the same rows failed an earlier %w", cause), e.Now())
	a.known = quarantine{of: {cause: cause}}
	if b, err := e.commitUntilWon(ctx, a); err == nil {
		e.answer(c, b.entries[0].outcome)
	}
	e.answer(c, outcome{err: cause})
}

// commitUntilWon returns the last attempt's batch, unless it could not begin.
func (e *Engine) commitUntilWon(ctx context.Context, a attempt) (*batch, error) {
	for lost := time.Duration(0); ; lost++ {
		b, err := e.run(ctx, a)
		switch {
		case errors.Is(err, errConfigChanged):
		case errors.Is(err, errYield):
			_ = limit.Sleep(ctx, e.config.quietFor(0)) // an end of ctx is seen below
		case errors.Is(err, errNotLocked):
			a.locks.prizes = append(a.locks.prizes, b.prizeCounters.changedKeys()...)
		case errors.Is(err, sqldb.ErrRace):
			a.locks.players, a.locks.pools = b.players.changedKeys(), b.pools.changedKeys()
		case errors.Is(err, sqldb.ErrConflict), errors.Is(err, errOvertaken): // no lock reaches another member, or Redis
		default:
			return b, err
		}
		if ended := limit.Sleep(ctx, rand.N(1+lost*backOffStep)); ended != nil {
			return b, errors.Join(err, ended)
		}
		a.calls = unanswered(a.calls)
	}
}

// run lets one batch of a node at a time hold rows. If the node freezes, others then wait for one connection's time-out only.
func (e *Engine) run(ctx context.Context, a attempt) (b *batch, err error) {
	if a.locks.any() {
		e.lockingBatch.Lock()
		defer e.lockingBatch.Unlock()
	}
	err = e.DB.Session(ctx, func(session *sqldb.Session) error {
		b = newBatch(e, session, a)
		return b.run(ctx)
	})
	return b, err
}

func unanswered(calls []*call) []*call {
	return slices.DeleteFunc(slices.Clone(calls), func(c *call) bool { return c.done })
}
