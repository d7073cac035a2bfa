package lottery

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// record puts a roll on the batch's sheets. With Redis, a miss goes there alone.
func (b *batch) record(a *attempt, roll rules.Roll) Result {
	result := Result{ID: b.ledger.ids.next(roll.Seen.SeenAt)}
	draw := tables.Draw{DrawKey: a.drawKey(), ID: result.ID, Campaign: a.Campaign, Task: a.Task, POI: a.POI, Round: a.round.Key, Won: roll.Win != nil}
	if b.ledger.bulk != nil {
		if !draw.Won {
			b.bulk.PutMiss(draw, a.tryKey(), roll.Seen, a.keep())
			return result
		}
		b.bulk.PutSighting(a.Player, roll.Seen, a.keep())
	}
	b.players.put(tables.Player{Player: a.Player, Sighting: roll.Seen})
	b.tries.put(tables.Try{TryKey: a.tryKey(), Used: b.tries.get(a.tryKey()).Used + 1})
	b.draws.put(draw)
	if roll.Win != nil {
		result.Award = newAward(result.ID, a, roll.Win)
		b.recordWin(a, roll.Win, result.Award)
	}
	return result
}

func (b *batch) recordWin(a *attempt, win *rules.Win, award *Award) {
	prize, drop := win.Prize, a.draw.Task.Drops[win.Drop]
	b.awards[award.ID], b.won = award, append(b.won, award)
	b.standings.put(tables.Standing{StandingKey: a.standingKey(""), Standing: win.Standing})
	b.standings.put(tables.Standing{StandingKey: a.standingKey(prize.ID), Kind: prize.Kind, Standing: win.After.Standing})
	b.pools.put(tables.Pool{
		PoolKey: a.poolKey(prize.ID), Kind: prize.Kind, Currency: award.Currency,
		Ceiling: drop.Stock, BudgetMinor: drop.BudgetMinor, Stock: win.After.Stock, IssuedAt: win.At,
	})
	if hasSupply(prize) {
		b.supplies.put(tables.Supply{SupplyKey: a.supplyKey(prize.ID), Supply: win.After.Supply})
	}
	if prize.ImportedCodes {
		b.codeless[tables.Code{SupplyKey: a.supplyKey(prize.ID), Position: win.After.Supply.CodesTaken}] = award
	}
}

func newAward(id string, a *attempt, win *rules.Win) *Award {
	prize, pool := win.Prize, a.poolKey(win.Prize.ID)
	award := Award{
		ID: id, Player: a.Player, Campaign: a.Campaign, Revision: a.draw.Revision.Number,
		Round: a.round.Key, Task: a.Task, POI: a.POI, District: a.Place.District,
		PoolRound: pool.Round, PoolDistrict: pool.District,
		Prize: prize.ID, Kind: prize.Kind, Name: prize.Name, Merchant: cmp.Or(prize.Merchant, a.draw.Task.Merchant),
		NthOfPrize: win.After.Standing.Wins, NthWin: win.Standing.Wins,
		Endpoint: prize.Endpoint, WonAt: win.At, ExpiresAt: rules.MillisOf(prize.Expires),
	}
	switch {
	case prize.Kind == config.Cash:
		award.AmountMinor, award.Currency = win.AmountMinor, a.draw.Revision.Campaign.Currency.Code
		award.Payout, award.OpenID = prize.Payout, a.OpenID
		award.CollectWithinMillis = prize.CollectWithin.Milliseconds()
	case prize.Kind == config.Coupon && !prize.ImportedCodes:
		award.Code = newCode()
	}
	return new(award.AsWon())
}

// takeCodes hands out imported codes. The lock on their supply has reserved the positions.
func (b *batch) takeCodes(ctx context.Context, tx *sqldb.Tx) error {
	codes, err := tables.Codes.Find(ctx, tx, slices.Collect(maps.Keys(b.codeless))...)
	if err != nil {
		return err
	}
	for _, code := range codes {
		b.codeless[tables.Code{SupplyKey: code.SupplyKey, Position: code.Position}].Code = code.Code
	}
	for code, award := range b.codeless {
		if award.Code == "" {
			return fmt.Errorf("imported code number %d of prize %q is missing: %w", code.Position, code.Prize, errDamaged)
		}
	}
	return nil
}

func (b *batch) saveCoupons(ctx context.Context, tx *sqldb.Tx) error {
	var coupons []tables.Coupon
	for _, award := range b.won {
		if award.Code != "" {
			coupons = append(coupons, tables.Coupon{Code: award.Code, Award: award.ID})
		}
	}
	err := tables.Coupons.Insert(ctx, tx, coupons...)
	// No other node can be racing for the code, so running again would only keep
	// draws waiting. The database's own error would put the code in the log.
	if sqldb.IsDuplicate(err) {
		return fmt.Errorf("the next code of prize %q was given out before: %w", b.won[0].Prize, errDamaged)
	}
	return err
}

// saveAwards also opens their orders, so that no award is without one.
func (b *batch) saveAwards(ctx context.Context, tx *sqldb.Tx) error {
	awards, events := make([]Award, len(b.won)), make([]Event, len(b.won))
	for i, award := range b.won {
		awards[i], events[i] = *award, orders.Opening(award)
		events[i].DueAt = rules.MillisOf(b.now) // WonAt lies ahead after the clock has stepped back
	}
	if err := tables.Awards.Insert(ctx, tx, awards...); err != nil {
		return err
	}
	return tables.Events.Insert(ctx, tx, events...)
}
