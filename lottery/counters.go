package lottery

import (
	"context"
	"fmt"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/bulk"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// lately covers a collector's interval, the age of the copy in Redis and a slow commit.
// Under pressure the interval is five seconds.
const lately, latelyUnderPressure = 3 * time.Second, 7 * time.Second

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
// The answer is shared, and must not be changed.
//
// A caller who comes every second costs only the pools that have issued lately.
func (l *Ledger) Counters(ctx context.Context, campaign string, round int64) (_ Counters, err error) {
	var next reading
	last, whole := l.readings.get(campaign, round)
	if whole {
		name, window := "news", lately
		if time.Since(last.keptAt) > lately/2 {
			name, window = "older-news", latelyUnderPressure
		}
		if next, err = l.shareCounters(ctx, name, campaign, round, rules.MillisOf(l.now().Add(-window))); err != nil {
			return Counters{}, err
		}
		next.Issued, whole = last.updatedBy(next)
	}
	if !whole {
		if next, err = l.shareCounters(ctx, "counters", campaign, round, 0); err != nil {
			return Counters{}, err
		}
	}
	l.readings.put(campaign, round, next)
	return next.Counters, nil
}

func (l *Ledger) shareCounters(ctx context.Context, name, campaign string, round int64, since rules.Millis) (reading, error) {
	read := func() (reading, error) { return l.readCounters(ctx, campaign, round, since) }
	if l.bulk == nil {
		return read()
	}
	return bulk.Shared(ctx, l.bulk, fmt.Sprint(name, ":", campaign, ":", round), read)
}

// readIssued leaves out the pools that have not issued since a time.
func (r *reading) readIssued(ctx context.Context, tx *sqldb.Tx, campaign string, round int64, since rules.Millis) error {
	const pools = " FROM pools WHERE campaign = ? AND round IN (0, ?)"
	var latest rules.Millis
	err := tx.QueryRowContext(ctx, "SELECT COALESCE(SUM(issued), 0), COALESCE(MAX(issued_at), 0)"+pools, campaign, round).Scan(&r.Total, &latest)
	if err != nil || latest < since {
		return err
	}
	return sqldb.Each(ctx, tx, func(pool tables.Pool) error {
		r.Issued[pool.Pool] = pool.Issued
		return nil
	}, "SELECT round, task, district, prize, issued"+pools+" AND issued_at >= ?", campaign, round, since)
}

func (l *Ledger) readCounters(ctx context.Context, campaign string, round int64, since rules.Millis) (reading, error) {
	r := reading{Counters: Counters{map[config.Pool]int64{}, map[string]int64{}, map[string]bool{}}}
	err := l.db.Read(ctx, func(tx *sqldb.Tx) error {
		if err := r.readIssued(ctx, tx, campaign, round, since); err != nil {
			return err
		}
		err := sqldb.Each(ctx, tx, func(supply tables.Supply) error {
			r.CodesLeft[supply.Prize] = supply.CodesLeft()
			return nil
		}, tables.Supplies.Select()+" WHERE campaign = ?", campaign)
		if err != nil {
			return err
		}
		return sqldb.Each(ctx, tx, func(pause tables.Pause) error {
			r.Paused[pause.Task] = true
			return nil
		}, "SELECT task FROM pauses WHERE campaign = ?", campaign)
	})
	return r, err
}
