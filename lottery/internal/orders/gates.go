package orders

import (
	"context"
	"errors"

	"github.com/cespare/xxhash/v2"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// GateCount is the number of payout gates. They make a readers-writer lock over
// holds and blocks, whose own rows cannot serve: a row that is missing takes no
// lock. Draws have gates of their own, so that a payout never waits for a batch.
const GateCount = 64

// LockHolds returns the holds, and keeps them and all blocks as they are until
// tx ends. It comes after the locks on awards, of which it is given any one.
func LockHolds(ctx context.Context, tx *sqldb.Tx, award string) (Holds, error) {
	gates, err := tables.PayoutGates.Lock(ctx, tx, tables.Gate{Gate: int(xxhash.Sum64String(award) % GateCount)})
	if err != nil {
		return nil, err
	}
	if len(gates) == 0 {
		return nil, errors.New("a row of payout_gates is missing")
	}
	return ReadHolds(ctx, tx)
}

// LockGates waits for every transaction that has called LockHolds, and keeps
// new ones out until tx ends. Whoever changes a hold or a block calls it.
func LockGates(ctx context.Context, tx *sqldb.Tx) error {
	_, err := tx.ExecContext(ctx, "UPDATE payout_gates SET version = version + 1")
	return err
}
