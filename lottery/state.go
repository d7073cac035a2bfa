package lottery

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// openState returns the ledger's row about itself, and makes it at first use.
func openState(ctx context.Context, db *sqldb.DB) (state tables.State, err error) {
	first := tables.State{Name: rand.Text()[:10], Epoch: time.Now().UnixMilli()}
	if err := seed(ctx, db, tables.States, 1, func(int) tables.State { return first }); err != nil {
		return state, err
	}
	err = db.GetContext(ctx, &state, tables.States.Select())
	return state, err
}

func lockState(ctx context.Context, tx *sqldb.Tx) (tables.State, error) {
	found, err := tables.States.Lock(ctx, tx, tables.State{})
	if err != nil || len(found) == 0 {
		return tables.State{}, errors.Join(errors.New("cannot read the ledger's state"), err)
	}
	return found[0], nil
}

// Epoch grows when the database has gone back in time. Followers take a
// generation that is older than theirs only from a later epoch.
func (l *Ledger) Epoch(ctx context.Context) (epoch int64, err error) {
	err = l.db.GetContext(ctx, &epoch, "SELECT epoch FROM ledger_state")
	return epoch, err
}

// startEpoch follows the clock, and so also passes the epochs that a backup never knew.
func startEpoch(ctx context.Context, tx *sqldb.Tx, now rules.Millis) (int64, error) {
	state, err := lockState(ctx, tx)
	if err != nil {
		return 0, err
	}
	state.Epoch = max(state.Epoch+1, int64(now))
	// The gates went back too, and must not come to a version that a node remembers.
	if _, err := tx.ExecContext(ctx, "UPDATE gates SET version = version + ?", state.Epoch); err != nil {
		return 0, err
	}
	return state.Epoch, tables.States.Upsert(ctx, tx, state)
}
