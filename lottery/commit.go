package lottery

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
)

const (
	batchLength  = 256
	batchTimeout = 10 * time.Second
)

// commitDraws is the group commit. Whatever arrives while one transaction is
// reaching the disk goes into the next, so that batches grow with the load and
// a lone draw waits for nobody.
func (l *Ledger) commitDraws(ctx context.Context) {
	defer close(l.stopped)
	for {
		select {
		case first := <-l.queue:
			l.commit(context.WithoutCancel(ctx), l.gather(first))
		case <-ctx.Done():
			l.saveLastActivity(ctx)
			return
		}
	}
}

func (l *Ledger) commit(ctx context.Context, tickets []*ticket) {
	if len(tickets) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, batchTimeout)
	defer cancel()
	l.quarantine.expire(l.now())
	known := l.quarantine
	if len(tickets) == 1 {
		known = nil // it has no other draws to spoil, so it may see whether the fault is repaired
	}
	l.commitOrSplit(ctx, tickets, known)
}

// commitOrSplit halves a batch that fails on some draws' rows until one fails
// alone. The owner of that draw's rows goes into quarantine, which spares the
// remaining halves and later batches the same search.
func (l *Ledger) commitOrSplit(ctx context.Context, tickets []*ticket, known quarantine) {
	err := l.db.Write(ctx, func(tx *sqldb.Tx) error { return newBatch(l, tx, tickets, known).run(ctx) })
	fault, ofRows := errors.AsType[*rowFault](err)
	if half := len(tickets) / 2; ofRows && half > 0 {
		l.commitOrSplit(ctx, tickets[:half], known)
		l.commitOrSplit(ctx, tickets[half:], known)
		return
	}
	now := l.now()
	if ofRows {
		err = fmt.Errorf("draw of player %q in campaign %q, task %q: %w", tickets[0].Player, tickets[0].Campaign, tickets[0].Task, err)
		l.quarantine[fault.owner] = quarantined{fmt.Errorf("the same rows failed an earlier %w", err), now}
	} else if err != nil {
		err = fmt.Errorf("commit draws: %w", err)
	}
	for _, t := range tickets {
		if err != nil {
			t.result, t.err = Result{}, err
		}
		l.count(t, now)
		close(t.answered)
	}
}
