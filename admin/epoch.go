package admin

import "context"

// Epoch counts the times that the database has gone back.
type Epoch struct {
	Epoch int64 `json:"epoch"`
}

// StartEpoch lets followers take generations from a database that was restored,
// though they are older than their own.
func (d *Desk) StartEpoch(ctx context.Context, actor Actor) (started Epoch, err error) {
	err = d.record(ctx, actor, deed{operate, "cluster.epoch", ""}, func() (_ effect, err error) {
		started.Epoch, err = d.ledger.StartEpoch(ctx)
		return effect{true, nil, started}, err
	})
	return started, err
}
