package admin

import (
	"context"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery"
)

// AfterRestore brings a database that has gone back in time to a standstill, as
// [lottery.Ledger.AfterRestore] does. It also signs everyone out, since sessions
// that had ended are back.
func (d *Desk) AfterRestore(ctx context.Context, actor Actor) (standstill lottery.Standstill, err error) {
	err = d.record(ctx, actor, deed{controlAccess, "store.restore", ""}, func() (effect, error) {
		if standstill, err = d.ledger.AfterRestore(ctx, actor.Name); err != nil {
			return effect{}, err
		}
		return effect{true, nil, standstill}, d.db.Write(ctx, func(tx *sqldb.Tx) error {
			_, err := tx.ExecContext(ctx, "DELETE FROM admin_passes")
			return err
		})
	})
	return standstill, err
}

// Prune deletes the sessions and links that have expired, and forgets old failed sign-ins.
func (o Door) Prune(ctx context.Context) error {
	return o.desk.db.Write(ctx, func(tx *sqldb.Tx) error {
		if err := prunePasses(ctx, tx, o.desk.now()); err != nil {
			return err
		}
		return pruneGuesses(ctx, tx, o.desk.now())
	})
}
