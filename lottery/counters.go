package lottery

import (
	"context"
	"fmt"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/bulk"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// Counters say how far a campaign has got. What is absent is zero.
type Counters struct {
	Issued map[config.Pool]int64
	// CodesLeft counts unused imported codes, by prize.
	CodesLeft map[string]int64
	// Paused holds tasks, and "" for the whole campaign.
	Paused map[string]bool
}

// Counters reads the pools that can be drawn from in one round, by its key.
// With Redis they are up to half a second old, and all nodes share one reading.
func (l *Ledger) Counters(ctx context.Context, campaign string, round int64) (Counters, error) {
	read := func() (Counters, error) { return l.readCounters(ctx, campaign, round) }
	if l.bulk == nil {
		return read()
	}
	return bulk.Shared(ctx, l.bulk, fmt.Sprint("counters:", campaign, ":", round), read)
}

func (l *Ledger) readCounters(ctx context.Context, campaign string, round int64) (Counters, error) {
	c := Counters{map[config.Pool]int64{}, map[string]int64{}, map[string]bool{}}
	err := l.db.Read(ctx, func(tx *sqldb.Tx) error {
		err := sqldb.Each(ctx, tx, func(pool tables.Pool) error {
			c.Issued[pool.Pool] = pool.Issued
			return nil
		}, "SELECT round, task, district, prize, issued FROM pools WHERE campaign = ? AND round IN (0, ?)", campaign, round)
		if err != nil {
			return err
		}
		err = sqldb.Each(ctx, tx, func(supply tables.Supply) error {
			c.CodesLeft[supply.Prize] = supply.CodesLeft()
			return nil
		}, tables.Supplies.Select()+" WHERE campaign = ?", campaign)
		if err != nil {
			return err
		}
		return sqldb.Each(ctx, tx, func(pause tables.Pause) error {
			c.Paused[pause.Task] = true
			return nil
		}, "SELECT task FROM pauses WHERE campaign = ?", campaign)
	})
	return c, err
}
