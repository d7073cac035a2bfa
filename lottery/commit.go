package lottery

import (
	"context"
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
	err := l.db.Write(ctx, func(tx *sqldb.Tx) error { return newBatch(l, tx, len(tickets)).run(ctx, tickets) })
	now := l.now()
	for _, t := range tickets {
		if err != nil {
			t.result, t.err = Result{}, fmt.Errorf("commit draws: %w", err)
		}
		l.count(t, now)
		close(t.answered)
	}
}
