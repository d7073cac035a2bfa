package draw

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/ids"
	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/redisstore"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
	"github.com/redrain/redrain/lottery/internal/wechat"
)

// batch is many draws in one transaction: read all that they need, decide
// them one by one in memory, and write what changed.
//
// Locks are taken in the order config, player shards, players, pools, prize counters.
type batch struct {
	engine *Engine
	tx     *sqldb.Tx
	now    time.Time

	calls []*call
	// entries follows the order of calls.
	entries    []entry
	quarantine quarantine

	players       *rowCache[string, tables.Player]
	draws         *rowCache[tables.DrawKey, tables.Draw]
	tries         *rowCache[tables.TryKey, tables.Try]
	winCounts     *rowCache[tables.WinCountKey, tables.WinCount]
	pools         *rowCache[tables.PoolKey, tables.Pool]
	prizeCounters *rowCache[tables.PrizeKey, tables.PrizeCounter]

	// redis is what Redis holds, and is empty without it.
	redis *redisstore.Batch

	// awards holds, by id, those that are replayed and those that are won.
	awards map[string]*tables.Award
	won    []*tables.Award
	// codeless are the won coupons that wait for an imported code.
	codeless map[tables.Code]*tables.Award
}

// entry is one draw within one transaction: its request, resolved against the published revision.
type entry struct {
	*Request
	draw  rules.Draw
	round config.Round
	// obstacle is why it fails before the rules are asked.
	obstacle error
	// prizeWon is empty until the roll, and after a miss.
	prizeWon string
}

func newBatch(e *Engine, tx *sqldb.Tx, calls []*call, known quarantine) *batch {
	draws := len(calls)
	return &batch{
		engine: e, tx: tx, calls: calls, entries: make([]entry, draws), quarantine: known,
		players:       newRowCache(tables.Players, draws, func(r *tables.Player) *string { return &r.Player }),
		draws:         newRowCache(tables.Draws, draws, func(r *tables.Draw) *tables.DrawKey { return &r.DrawKey }),
		tries:         newRowCache(tables.Tries, draws, func(r *tables.Try) *tables.TryKey { return &r.TryKey }),
		winCounts:     newRowCache(tables.WinCounts, 2*draws, func(r *tables.WinCount) *tables.WinCountKey { return &r.WinCountKey }),
		pools:         newRowCache(tables.Pools, 0, func(r *tables.Pool) *tables.PoolKey { return &r.PoolKey }),
		prizeCounters: newRowCache(tables.PrizeCounters, 0, func(r *tables.PrizeCounter) *tables.PrizeKey { return &r.PrizeKey }),
		redis:         &redisstore.Batch{},
		awards:        make(map[string]*tables.Award, draws), codeless: map[tables.Code]*tables.Award{},
	}
}

func (b *batch) run(ctx context.Context) error {
	for i, c := range b.calls {
		a := &b.entries[i]
		a.Request = &c.Request
		if a.obstacle = b.quarantine.check(a, ofPlayer, ofKey); a.obstacle == nil {
			b.players.want(a.Player)
			b.draws.want(a.drawKey())
		}
	}
	err := tables.InOrder(ctx, b.tx,
		b.engine.config.lock,
		b.onRows(ofPlayer, b.lockShards, b.players.lock),
		b.onRows(ofKey, b.draws.read, b.readReplayedAwards),
		b.onRows(ofCampaign, b.prepare),
		b.onRows(ofPlayerInCampaign, b.tries.read, b.winCounts.read),
		b.readRedis,
		b.onRows(ofPools, b.pools.lock),
		b.onRows(ofTask, b.prizeCounters.lock),
	)
	if err != nil {
		return err
	}
	for i, c := range b.calls {
		c.replayed = b.firstAnswer(c.drawKey()).ID != ""
		c.result, c.err = b.answer(&b.entries[i])
	}
	return tables.InOrder(ctx, b.tx,
		b.onRows(ofPlayer, b.players.confirmMissing, b.players.save),
		b.onRows(ofPools, b.pools.save),
		b.onRows(ofPrizeWon, b.prizeCounters.save, b.takeCodes, b.saveCoupons),
		b.onRows(ofPlayerInCampaign, b.draws.save, b.tries.save, b.winCounts.save, b.saveAwards),
		b.saveRedis,
	)
}

// lockShards locks the players' shards, since with Redis a player who has only missed has no row to lock.
func (b *batch) lockShards(ctx context.Context, tx *sqldb.Tx) error {
	if b.engine.Redis == nil {
		return nil
	}
	wanted := map[tables.PlayerShard]bool{}
	for _, player := range b.players.keys() {
		wanted[tables.PlayerShard{Shard: redisstore.Shard(player)}] = true
	}
	locked, err := tables.PlayerShards.Lock(ctx, tx, slices.Collect(maps.Keys(wanted))...)
	if err == nil && len(locked) != len(wanted) {
		return fmt.Errorf("a row of the table seats is missing: %w", tables.ErrDamaged)
	}
	return err
}

func (b *batch) readReplayedAwards(ctx context.Context, tx *sqldb.Tx) error {
	var wanted []tables.Award
	for _, draw := range b.draws.rows {
		if draw.Won {
			wanted = append(wanted, tables.Award{ID: draw.ID})
		}
	}
	found, err := tables.Awards.Find(ctx, tx, wanted...)
	for _, award := range found {
		b.awards[award.ID] = new(award.AsWon())
	}
	return err
}

// prepare finds each new draw's campaign and task, and asks for the rows that it needs.
func (b *batch) prepare(ctx context.Context, tx *sqldb.Tx) error {
	b.now = b.engine.Now()
	for i := range b.entries {
		a := &b.entries[i]
		if a.obstacle != nil || b.draws.get(a.drawKey()).ID != "" {
			continue
		}
		if a.obstacle = b.quarantine.check(a, ofCampaign, ofTask, ofPlayerInCampaign); a.obstacle != nil {
			continue
		}
		published, err := b.engine.config.campaign(ctx, tx, a.Campaign)
		if err != nil {
			return err
		}
		if a.obstacle = a.resolve(published, b.now); a.obstacle != nil {
			continue
		}
		if a.obstacle = b.quarantine.check(a, ofPools); a.obstacle == nil {
			b.wantRows(a)
		}
	}
	return nil
}

// resolve takes the rules from the ledger, and from the caller only the POI.
// So a node with an old catalog still draws under the newest ceilings.
func (a *entry) resolve(published *publication, now time.Time) error {
	if published == nil {
		return rules.Refuse(rules.NotFound, "there is no campaign %q", a.Campaign)
	}
	if published.outdates(a.Revision, now) {
		return ErrBehind
	}
	campaign := published.current.Campaign
	task, ok := campaign.Task(a.Task)
	switch {
	case !ok:
		return rules.Refuse(rules.NotFound, "campaign %q has no task %q", a.Campaign, a.Task)
	case a.Place == nil && a.Set == task.Set:
		return rules.Refuse(rules.NotFound, "task %q has no point %q", a.Task, a.POI)
	case a.Place == nil: // the task or its set is new to the caller
		return ErrBehind
	case a.OpenID == "" && paysThroughWeChat(campaign, task):
		return ErrNoOpenID
	case !wechat.OpenIDFits(a.OpenID) && paysThroughWeChat(campaign, task):
		return fmt.Errorf("%w of at most 64 characters", ErrNoOpenID)
	}
	a.draw = rules.Draw{Revision: published.current, Task: task, Point: a.Place.Point, Districts: a.Place.districts(), Fix: a.Fix, Now: now}
	a.round, _ = campaign.RoundAt(now) // the rules refuse a draw between rounds
	return nil
}

func paysThroughWeChat(campaign *config.Campaign, task *config.Task) bool {
	return slices.ContainsFunc(task.Drops, func(drop config.Drop) bool {
		prize, _ := campaign.Prize(drop.Prize)
		return prize.Payout == config.PayoutWeChat
	})
}

func (b *batch) wantRows(a *entry) {
	b.tries.want(a.tryKey())
	b.winCounts.want(a.winCountKey(""))
	for _, drop := range a.draw.Task.Drops {
		b.winCounts.want(a.winCountKey(drop.Prize))
		b.pools.want(a.poolKey(drop.Prize))
		if prize, _ := a.draw.Revision.Campaign.Prize(drop.Prize); hasCounter(prize) {
			b.prizeCounters.want(a.prizeKey(drop.Prize))
		}
	}
}

// hasCounter spares other prizes a lock that all their pools would share.
func hasCounter(prize *config.Prize) bool { return prize.ImportedCodes || prize.Rate.Count > 0 }

func (b *batch) readRedis(ctx context.Context, _ *sqldb.Tx) (err error) {
	if b.engine.Redis != nil {
		b.redis, err = b.engine.Redis.Read(ctx, b.draws.keys(), b.tries.keys())
	}
	return err
}

func (b *batch) answer(a *entry) (Result, error) {
	if first := b.firstAnswer(a.drawKey()); first.ID != "" {
		return b.replay(a.Request, first)
	}
	if err := cmp.Or(a.obstacle, b.redis.Faults[a.Player]); err != nil {
		return Result{}, err
	}
	roll, refusal := rules.Decide(a.draw, b.state(a), b.engine.dice)
	if refusal != nil {
		return Result{}, refusal
	}
	if roll.Win != nil {
		a.prizeWon = roll.Win.Prize.ID
		if err := b.quarantine.check(a, ofPrizeWon); err != nil {
			return Result{}, err
		}
	}
	return b.record(a, roll), nil
}

// firstAnswer returns a key's draw, without an id if it has none. A win outranks a miss.
func (b *batch) firstAnswer(key tables.DrawKey) tables.Draw {
	if draw := b.draws.get(key); draw.ID != "" {
		return draw
	}
	return b.redis.Misses[key]
}

// replay repeats a key's first answer. The position may differ, since a phone
// that tries again has a fresh fix.
func (b *batch) replay(r *Request, first tables.Draw) (Result, error) {
	if first.Campaign != r.Campaign || first.Task != r.Task || first.POI != r.POI {
		return Result{}, rules.Refuse(rules.KeyReused, "this key was used at point %q of task %q in campaign %q; make a new key for each draw",
			first.POI, first.Task, first.Campaign)
	}
	award := b.awards[first.ID]
	if first.Won && award == nil {
		return Result{}, missingAward(first.ID)
	}
	return Result{ID: first.ID, Award: award}, nil
}

func (b *batch) state(a *entry) rules.State {
	state := rules.State{
		Blocked:   b.players.get(a.Player).BlockedAt != 0,
		Paused:    b.engine.config.paused(a.Campaign, a.Task),
		LastSeen:  b.lastSeen(a.Player),
		TriesUsed: b.tries.get(a.tryKey()).Used + b.redis.Tries[a.tryKey()],
		WinCount:  b.winCounts.get(a.winCountKey("")).WinCount,
		Drops:     make([]rules.DropState, len(a.draw.Task.Drops)),
	}
	for i, drop := range a.draw.Task.Drops {
		state.Drops[i] = rules.DropState{
			Stock:        b.pools.get(a.poolKey(drop.Prize)).Stock,
			PrizeCounter: b.prizeCounters.get(a.prizeKey(drop.Prize)).PrizeCounter,
			WinCount:     b.winCounts.get(a.winCountKey(drop.Prize)).WinCount,
		}
	}
	return state
}

// lastSeen falls back on the last win when Redis is new or has forgotten.
func (b *batch) lastSeen(player string) rules.Sighting {
	if stored := b.players.get(player).Sighting; stored.SeenAt > b.redis.Seen[player].SeenAt {
		return stored
	}
	return b.redis.Seen[player]
}

// record puts a roll into the batch's rows. With Redis, a miss goes there alone.
func (b *batch) record(a *entry, roll rules.Roll) Result {
	result := Result{ID: b.engine.ids.Next(roll.Seen.SeenAt)}
	draw := tables.Draw{DrawKey: a.drawKey(), ID: result.ID, Campaign: a.Campaign, Task: a.Task, POI: a.POI, Round: a.round.Key, Won: roll.Win != nil}
	if b.engine.Redis != nil {
		if !draw.Won {
			b.redis.PutMiss(draw, a.tryKey(), roll.Seen, a.retention())
			return result
		}
		b.redis.PutSighting(a.Player, roll.Seen, a.retention())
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

func (b *batch) recordWin(a *entry, win *rules.Win, award *tables.Award) {
	prize, drop := win.Prize, a.draw.Task.Drops[win.Drop]
	b.awards[award.ID], b.won = award, append(b.won, award)
	b.winCounts.put(tables.WinCount{WinCountKey: a.winCountKey(""), WinCount: win.WinCount})
	b.winCounts.put(tables.WinCount{WinCountKey: a.winCountKey(prize.ID), Kind: prize.Kind, WinCount: win.After.WinCount})
	b.pools.put(tables.Pool{
		PoolKey: a.poolKey(prize.ID), Kind: prize.Kind, Currency: award.Currency,
		Ceiling: drop.Stock, BudgetMinor: drop.BudgetMinor, Stock: win.After.Stock, IssuedAt: win.At,
	})
	if hasCounter(prize) {
		b.prizeCounters.put(tables.PrizeCounter{PrizeKey: a.prizeKey(prize.ID), PrizeCounter: win.After.PrizeCounter})
	}
	if prize.ImportedCodes {
		b.codeless[tables.Code{PrizeKey: a.prizeKey(prize.ID), Position: win.After.PrizeCounter.CodesTaken}] = award
	}
}

func newAward(id string, a *entry, win *rules.Win) *tables.Award {
	prize, pool := win.Prize, a.poolKey(win.Prize.ID)
	award := tables.Award{
		ID: id, Player: a.Player, Campaign: a.Campaign, Revision: a.draw.Revision.Number,
		Round: a.round.Key, Task: a.Task, POI: a.POI, District: a.Place.District,
		PoolRound: pool.Round, PoolDistrict: pool.District,
		Prize: prize.ID, Kind: prize.Kind, Name: prize.Name, Merchant: cmp.Or(prize.Merchant, a.draw.Task.Merchant),
		NthOfPrize: win.After.WinCount.Wins, NthWin: win.WinCount.Wins,
		Endpoint: prize.Endpoint, WonAt: win.At, ExpiresAt: rules.MillisOf(prize.Expires),
	}
	switch {
	case prize.Kind == config.Cash:
		award.AmountMinor, award.Currency = win.AmountMinor, a.draw.Revision.Campaign.Currency.Code
		award.Payout, award.OpenID = prize.Payout, a.OpenID
		award.CollectWithinMillis = prize.CollectWithin.Milliseconds()
	case prize.Kind == config.Coupon && !prize.ImportedCodes:
		award.Code = ids.NewCode()
	}
	return new(award.AsWon())
}

// takeCodes hands out imported codes. The lock on their prize's counter has reserved the positions.
func (b *batch) takeCodes(ctx context.Context, tx *sqldb.Tx) error {
	codes, err := tables.Codes.Find(ctx, tx, slices.Collect(maps.Keys(b.codeless))...)
	if err != nil {
		return err
	}
	for _, code := range codes {
		b.codeless[tables.Code{PrizeKey: code.PrizeKey, Position: code.Position}].Code = code.Code
	}
	for code, award := range b.codeless {
		if award.Code == "" {
			return fmt.Errorf("imported code number %d of prize %q is missing: %w", code.Position, code.Prize, tables.ErrDamaged)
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
		return fmt.Errorf("the next code of prize %q was given out before: %w", b.won[0].Prize, tables.ErrDamaged)
	}
	return err
}

// saveAwards also opens their orders, so that no award is without one.
func (b *batch) saveAwards(ctx context.Context, tx *sqldb.Tx) error {
	awards, events := make([]tables.Award, len(b.won)), make([]tables.Event, len(b.won))
	for i, award := range b.won {
		awards[i], events[i] = *award, orders.Opening(award)
		events[i].DueAt = rules.MillisOf(b.now) // WonAt lies ahead after the clock has stepped back
	}
	if err := tables.Awards.Insert(ctx, tx, awards...); err != nil {
		return err
	}
	return tables.Events.Insert(ctx, tx, events...)
}

// saveRedis comes last, while the shards are locked. If the commit then fails, the
// misses stand and are replayed; if this fails, no win of the batch is committed.
//
// A fault of one player's keys must not run the batch again: the others' misses
// would stand while their wins were rolled anew, which lowers their odds.
func (b *batch) saveRedis(ctx context.Context, _ *sqldb.Tx) error {
	err := b.redis.Save(ctx)
	for _, c := range b.calls {
		if fault := b.redis.Faults[c.Player]; fault != nil && c.result.Award == nil {
			c.result, c.err = Result{}, fault
		}
	}
	return err
}

func (a *entry) retention() time.Duration {
	return a.draw.Revision.Campaign.End.Sub(a.draw.Now) + tables.MissRetention
}

func (r *Request) drawKey() tables.DrawKey { return tables.DrawKey{Player: r.Player, Key: r.Key} }

func (a *entry) tryKey() tables.TryKey {
	return tables.TryKey{Player: a.Player, Campaign: a.Campaign, Round: a.round.Key, Task: a.Task, POI: a.POI}
}

func (a *entry) winCountKey(prize string) tables.WinCountKey {
	return tables.WinCountKey{Player: a.Player, Campaign: a.Campaign, Prize: prize}
}

func (a *entry) poolKey(prize string) tables.PoolKey {
	district, _ := a.draw.Revision.DistrictFor(a.draw.Task, a.draw.Districts) // the rules refuse a point that is not live
	return tables.PoolKey{Campaign: a.Campaign, Pool: a.draw.Task.Pool(prize, a.round, district)}
}

func (a *entry) prizeKey(prize string) tables.PrizeKey {
	return tables.PrizeKey{Campaign: a.Campaign, Prize: prize}
}
