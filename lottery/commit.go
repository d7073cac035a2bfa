package lottery

import (
	"context"
	"fmt"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
)

const (
	queueLength  = 4096
	batchLength  = 256
	batchTimeout = 10 * time.Second
)

// ticket is a draw that waits for its answer.
type ticket struct {
	Request
	abandoned <-chan struct{}
	answered  chan struct{}
	result    Result
	err       error
	replayed  bool
}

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

func (l *Ledger) gather(next *ticket) []*ticket {
	var tickets []*ticket
	for {
		select {
		case <-next.abandoned:
		default:
			tickets = append(tickets, next)
		}
		if len(tickets) == batchLength || len(l.queue) == 0 {
			return tickets
		}
		next = <-l.queue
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
