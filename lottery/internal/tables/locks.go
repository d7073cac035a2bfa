package tables

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"

	"github.com/cespare/xxhash/v2"

	"github.com/redrain/redrain/internal/sqldb"
)

// The ledger has two readers-writer locks. A reader takes one row and a writer all, since
// plain row locks are what every MySQL-compatible engine has.
//
// The config lock covers publications and pauses, and every batch of draws commits under it.
// The payout lock covers holds and blocks, whose own rows may be missing and so cannot
// be locked. The two are apart so that a payout never waits for a batch.
const (
	// YieldStripe is the config lock's row where a writer asks batches to yield. Pruning takes stripe 0.
	YieldStripe = 1
	// FirstBatchStripe begins the rows that batches take.
	FirstBatchStripe = 2
	// BatchStripes gives each of 128 nodes one for each of its batches in flight.
	BatchStripes = 384
	// LockStripes is the number of rows in the payout lock.
	LockStripes = 64
)

// ConfigStripe is one row of the config lock. Every writer raises its version. A reader counts
// a pass, because a cluster's members compare only the rows that their transactions change.
type ConfigStripe struct {
	Stripe  int   `db:"stripe,key"`
	Version int64 `db:"version"`
	Passes  int64 `db:"passes"`
}

// LockStripe is one row of the payout lock. Every writer raises its version.
type LockStripe struct {
	Stripe  int   `db:"gate,key"`
	Version int64 `db:"version"`
}

// WithConfigLock runs work while no draw commits on any node. Every draw that commits later has seen what it wrote.
//
// No lock reaches a cluster's other members, and every batch that commits there undoes the transaction.
// So before it runs again it asks nodes to yield, and each that sees a new request holds its draws back for a moment.
func WithConfigLock(ctx context.Context, db *sqldb.DB, work func(*sqldb.Tx) error) error {
	attempts := 0
	return db.ForShortWrites().Write(ctx, func(tx *sqldb.Tx) error {
		if attempts++; attempts > 1 && !db.HasOneWriter() {
			if _, err := db.ExecContext(ctx, "UPDATE config_locks SET passes = ? WHERE stripe = ?", 1+rand.Int64N(1<<62), YieldStripe); err != nil {
				return err
			}
		}
		if _, err := tx.ExecContext(ctx, "UPDATE config_locks SET version = version + 1, passes = 0"); err != nil {
			return err
		}
		return work(tx)
	})
}

// ShareConfigLock keeps all publications as they are until tx ends. All who call it take turns.
func ShareConfigLock(ctx context.Context, tx *sqldb.Tx) error {
	_, err := tx.ExecContext(ctx, "UPDATE config_locks SET passes = passes + 1 WHERE stripe = 0")
	return err
}

// SharePayoutLock keeps all holds and blocks as they are until tx ends. It comes
// after the locks on awards, of which it is given any one.
func SharePayoutLock(ctx context.Context, tx *sqldb.Tx, award string) error {
	stripe := LockStripe{Stripe: int(xxhash.Sum64String(award) % LockStripes)}
	if _, found, err := First(PayoutLocks.Lock(ctx, tx, stripe)); !found {
		return cmp.Or(err, errors.New("a row of payout_gates is missing"))
	}
	return tx.Touch(ctx, "payout_gates", "version", "gate = ?", stripe.Stripe)
}

// TakePayoutLock waits for all who share the lock, and keeps others out until tx
// ends. Whoever changes a hold or a block calls it.
func TakePayoutLock(ctx context.Context, tx *sqldb.Tx) error {
	_, err := tx.ExecContext(ctx, "UPDATE payout_gates SET version = version + 1")
	return err
}
