package draw

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// This file saves a decided batch: first in Redis, then in SQL.

var (
	// errNotLocked says that a draw has won a prize whose counter the batch has not locked.
	errNotLocked = errors.New("a prize's counter must be locked")
	// errOvertaken says that Redis has taken another roll of a player first.
	errOvertaken = errors.New("another node has drawn for the player first")
)

// The guards, by which the database refuses a batch that was decided on rows which have changed too much.
var (
	configUnchanged = sqldb.Merge{Guard: "version = VALUES(version)", Sums: []string{"passes"}}
	// No draw or block leaves the version 0, so a row that has it is as it was read, or has lost only its position.
	playerUnchanged = sqldb.Merge{Guard: "version IN (0, VALUES(version) - 1)"}
	withinLeeway    = sqldb.Merge{Guard: "issued + VALUES(issued) <= VALUES(issued_limit)", Sums: []string{"issued", "spent"}, Highest: []string{"issued_at"}}
	stillMissing    = sqldb.Merge{Guard: "FALSE"}
)

// checkLocks keeps a batch from writing a prize's counter that it has not locked. Every win of
// the prize, in any pool, takes the next code or token from there, so a guard would nearly always fail.
func (b *batch) checkLocks(context.Context) error {
	if !b.session.Alone() && len(b.prizeCounters.rows(func(s *slot[tables.PrizeCounter]) bool { return s.changed && !s.locked })) > 0 {
		return errNotLocked
	}
	return nil
}

// saveRedis answers the misses that it has stored: they stand, whatever becomes of the other draws.
// SQL may store the others only if Redis has taken them all.
func (b *batch) saveRedis(ctx context.Context) error {
	lost, err := b.redis.Save(ctx)
	if err != nil {
		return err
	}
	for i := range b.entries {
		switch a, fault := &b.entries[i], b.redis.Faults[b.entries[i].Player]; {
		case !lost[a.result.ID]:
			if a.inRedis {
				b.engine.answer(a.call, a.outcome)
			}
		case fault == nil:
			err = errOvertaken
		default:
			if b.engine.answer(a.call, outcome{err: b.damaged(a.Campaign, fault)}); !a.inRedis {
				err = errOvertaken
			}
		}
	}
	return err
}

// commit writes rows that all nodes share last, so that they are held only while the server commits.
// Every batch takes its locks in the order config, prize counters, players, pools, and in each table by key.
func (b *batch) commit(ctx context.Context) error {
	players := b.players.changed()
	if len(players) == 0 { // every other write comes with one of these
		return nil
	}
	awards, events, coupons, err := b.awardRows()
	if err != nil {
		return err
	}
	script := b.session.Script()
	script.Traced = len(b.entries) == 1 // its fault names an owner
	if b.session.Alone() {
		tables.PrizeCounters.Upserting(script, b.prizeCounters.changed()...)
		tables.Players.Upserting(script, players...)
	} else {
		slices.SortFunc(players, func(a, b tables.Player) int { return cmp.Compare(a.Player, b.Player) })
		tables.ConfigLocks.Merging(script, configUnchanged, tables.ConfigStripe{Stripe: b.stripe, Version: b.config.Version, Passes: 1})
		tables.PrizeCounters.Upserting(script, b.prizeCounters.rows(func(s *slot[tables.PrizeCounter]) bool { return s.changed && s.stored })...)
		tables.PrizeCounters.Merging(script, stillMissing, b.prizeCounters.rows(func(s *slot[tables.PrizeCounter]) bool { return s.changed && !s.stored })...)
		tables.Players.Merging(script, playerUnchanged, players...)
	}
	tables.Draws.Inserting(script, b.draws.changed()...)
	tables.Tries.Upserting(script, b.tries.changed()...)
	tables.WinCounts.Upserting(script, b.winCounts.changed()...)
	tables.SpentItems.Upserting(script, b.spentItems.changed()...)
	tables.Spends.Inserting(script, b.spends...)
	tables.Coupons.Inserting(script, coupons...)
	tables.Awards.Inserting(script, awards...)
	tables.Events.Inserting(script, events...)
	if b.session.Alone() {
		tables.Pools.Upserting(script, b.pools.changed()...)
	} else {
		tables.Pools.Merging(script, withinLeeway, b.increments()...)
	}
	err = b.session.Commit(ctx, script)
	// The database's own words would put the code in the log.
	if failed, ok := errors.AsType[*sqldb.TableError](err); ok && failed.Table == tables.Coupons.Name() && sqldb.IsDuplicate(err) {
		return &rowFault{fmt.Errorf("the next code of prize %q was given out before: %w", awards[0].Prize, tables.ErrDamaged), ofPrizeWon}
	}
	return err
}

// awardRows also opens the awards' orders, so that no award is without one.
func (b *batch) awardRows() (awards []tables.Award, events []tables.Event, coupons []tables.Coupon, _ error) {
	awards, events = make([]tables.Award, len(b.winners)), make([]tables.Event, len(b.winners))
	for i, a := range b.winners {
		award := a.result.Award
		if a.win.Prize.ImportedCodes && award.Code == "" {
			return nil, nil, nil, &rowFault{fmt.Errorf("imported code number %d of prize %q is missing: %w", a.win.After.PrizeCounter.CodesTaken, award.Prize, tables.ErrDamaged), ofPrizeWon}
		}
		awards[i], events[i] = *award, orders.Opening(award)
		events[i].DueAt = rules.MillisOf(b.now) // WonAt lies ahead after the clock has stepped back
		if award.Code != "" {
			coupons = append(coupons, tables.Coupon{Code: award.Code, Award: award.ID})
		}
	}
	return awards, events, coupons, nil
}

// increments returns what the batch adds to each pool, in the order of their keys.
func (b *batch) increments() (rows []tables.Pool) {
	done := map[tables.PoolKey]bool{}
	for _, a := range slices.Backward(b.winners) { // a pool's last win has the least leeway
		key := a.poolKey(a.win.Prize.ID)
		if done[key] {
			continue
		}
		done[key] = true
		pool := b.pools.want(key)
		row := pool.row
		row.IssuedLimit = row.Issued + a.draw.Leeway(a.win, a.round, a.area)
		row.Issued, row.SpentMinor = row.Issued-pool.before.Issued, row.SpentMinor-pool.before.SpentMinor
		rows = append(rows, row)
	}
	slices.SortFunc(rows, func(a, b tables.Pool) int {
		return cmp.Or(cmp.Compare(a.Campaign, b.Campaign), cmp.Compare(a.Round, b.Round), cmp.Compare(a.Task, b.Task), cmp.Compare(a.District, b.District), cmp.Compare(a.Prize, b.Prize))
	})
	return rows
}
