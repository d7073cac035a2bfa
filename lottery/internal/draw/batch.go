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
	spentItems    *rowCache[tables.WinCountKey, tables.SpentItem]
	pools         *rowCache[tables.PoolKey, tables.Pool]
	prizeCounters *rowCache[tables.PrizeKey, tables.PrizeCounter]

	// redis is what Redis holds, and is empty without it.
	redis *redisstore.Batch

	// awards holds, by id, those that are replayed and those that are won.
	awards map[string]*tables.Award
	won    []*tables.Award
	spends []tables.Spend
	// codeless are the won coupons that wait for an imported code.
	codeless map[tables.Code]*tables.Award
}

// entry is one draw within one transaction: its request, resolved against the published revision.
type entry struct {
	*Request
	draw   rules.Draw
	round  config.Round
	area   string
	points *tables.Points
	// day and guesses are zero unless the draw counts under them.
	day, guesses tables.TryKey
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
		spentItems:    newRowCache(tables.SpentItems, 0, func(r *tables.SpentItem) *tables.WinCountKey { return &r.WinCountKey }),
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
		b.onRows(ofPlayerInCampaign, b.tries.read, b.winCounts.read, b.spentItems.read),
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
		b.onRows(ofPlayerInCampaign, b.draws.save, b.tries.save, b.winCounts.save, b.saveSpends, b.saveAwards),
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
	if published == nil || !a.Grant && !published.current.Campaign.AnnouncedAt(now) {
		return rules.Refuse(rules.NotFound, "there is no campaign %q", a.Campaign)
	}
	if !a.Grant && published.outdates(a.Revision, now) { // a grant comes from no catalog
		return ErrBehind
	}
	campaign := published.current.Campaign
	task, ok := campaign.Task(a.Task)
	if !ok {
		return rules.Refuse(rules.NotFound, "campaign %q has no task %q", a.Campaign, a.Task)
	}
	a.draw = rules.Draw{Revision: published.current, Task: task, POI: a.POI, Fix: a.Fix, Groups: a.Groups, Grant: a.Grant, Now: now}
	// Whoever may not draw learns nothing more of the task, such as its points.
	if a.draw.Eligible() {
		if err := a.checkInput(campaign, task); err != nil {
			return err
		}
	}
	if a.Place != nil && task.Claim.HasPoints() {
		a.draw.Point, a.draw.Districts = a.Place.Point, a.Place.districts()
	}
	// The rules refuse a draw between rounds, and at a point that is not live.
	a.round, _ = campaign.RoundAt(now)
	a.area, _ = published.current.AreaFor(task, a.POI, a.draw.Districts)
	if a.points = published.points; a.draw.CountsToday() {
		today, _ := campaign.Day(now)
		a.day = tables.DayKey(a.Player, a.Campaign, today)
	}
	if task.Claim.NeedsCode() {
		a.draw.Code, a.guesses = ids.NormalizePointCode(a.Code), tables.GuessKey(a.Player, a.Campaign, now.Truncate(rules.GuessPeriod))
	}
	return nil
}

// checkInput refuses a request that lacks what its task needs.
func (a *entry) checkInput(campaign *config.Campaign, task *config.Task) error {
	switch hasPoints := task.Claim.HasPoints(); {
	case hasPoints && a.POI == "":
		return ErrNoPOI
	case a.NoFix && task.Claim.NeedsPosition():
		return ErrNoPosition
	case !hasPoints && a.POI != "", hasPoints && a.Place == nil && a.Set == task.Set:
		return rules.Refuse(rules.NotFound, "task %q has no point %q", a.Task, a.POI)
	case hasPoints && a.Place == nil: // the task or its set is new to the caller
		return ErrBehind
	case a.OpenID == "" && paysThroughWeChat(campaign, task):
		return ErrNoOpenID
	case !wechat.OpenIDFits(a.OpenID) && paysThroughWeChat(campaign, task):
		return fmt.Errorf("%w of at most 64 characters", ErrNoOpenID)
	}
	return nil
}

func paysThroughWeChat(campaign *config.Campaign, task *config.Task) bool {
	return !campaign.Test && slices.ContainsFunc(task.Drops, func(drop config.Drop) bool {
		prize, _ := campaign.Prize(drop.Prize)
		return prize.Payout == config.PayoutWeChat
	})
}

func (b *batch) wantRows(a *entry) {
	b.tries.want(a.tryKey())
	for _, key := range [...]tables.TryKey{a.day, a.guesses} {
		if key != (tables.TryKey{}) {
			b.tries.want(key)
		}
	}
	for _, need := range a.draw.Task.Needs() {
		b.winCounts.want(a.winCountKey(need.Prize))
		b.spentItems.want(a.winCountKey(need.Prize))
	}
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
		if refusal.Code == rules.WrongCode && a.Code != "" {
			b.recordGuess(a)
		}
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
		Blocked:     b.players.get(a.Player).BlockedAt != 0,
		Paused:      b.engine.config.paused(a.Campaign, a.Task),
		LastSeen:    b.lastSeen(a.Player),
		PointPaused: a.points.Paused(a.pointKey()),
		TriesUsed:   b.triesUsed(a.tryKey()),
		WinCount:    b.winCounts.get(a.winCountKey("")).WinCount,
		Drops:       make([]rules.DropState, len(a.draw.Task.Drops)),
	}
	if a.draw.CountsToday() {
		state.TriesToday = b.triesUsed(a.day)
	}
	if a.draw.Task.Claim.NeedsCode() {
		state.Code, state.WrongCodes = a.points.Code(a.pointKey()), b.tries.get(a.guesses).Used
	}
	for _, need := range a.draw.Task.Needs() {
		key := a.winCountKey(need.Prize)
		state.Held = append(state.Held, b.winCounts.get(key).Wins-b.spentItems.get(key).Spent)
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

func (b *batch) triesUsed(key tables.TryKey) int64 { return b.tries.get(key).Used + b.redis.Tries[key] }

// lastSeen falls back on the last win when Redis is new or has forgotten.
func (b *batch) lastSeen(player string) rules.Sighting {
	if stored := b.players.get(player).Sighting; stored.SeenAt > b.redis.Seen[player].SeenAt {
		return stored
	}
	return b.redis.Seen[player]
}

// record puts a roll into the batch's rows. With Redis a miss goes there alone, unless
// it is worth money: it has spent items, or is the one answer to a purchase.
func (b *batch) record(a *entry, roll rules.Roll) Result {
	result := Result{ID: b.engine.ids.Next(roll.At)}
	draw := tables.Draw{DrawKey: a.drawKey(), ID: result.ID, Campaign: a.Campaign, Task: a.Task, POI: a.POI, Round: a.round.Key, Won: roll.Win != nil}
	if b.engine.Redis != nil {
		if !draw.Won && len(a.draw.Task.Costs) == 0 && !a.Grant {
			b.redis.PutMiss(draw, a.tryKey(), a.day, roll.Seen, a.retention())
			return result
		}
		b.redis.PutSighting(a.Player, roll.Seen, a.retention())
	}
	b.players.put(tables.Player{Player: a.Player, Sighting: roll.Seen})
	b.count(a.tryKey())
	if a.draw.CountsToday() {
		b.count(a.day)
	}
	b.draws.put(draw)
	b.recordCosts(a, result.ID)
	if roll.Win != nil {
		result.Award = newAward(result.ID, a, roll.Win)
		b.recordWin(a, roll.Win, result.Award)
	}
	return result
}

func (b *batch) count(key tables.TryKey) {
	b.tries.put(tables.Try{TryKey: key, Used: b.tries.get(key).Used + 1})
}

// recordGuess is all that a refusal can leave behind. It writes the player's row too, whose lock covers the count.
func (b *batch) recordGuess(a *entry) {
	b.players.put(b.players.get(a.Player))
	b.count(a.guesses)
}

// recordCosts comes before the roll's win, which may be of the same item.
func (b *batch) recordCosts(a *entry, draw string) {
	for _, cost := range a.draw.Task.Costs {
		key := a.winCountKey(cost.Prize)
		spent := b.spentItems.get(key).Spent
		b.spentItems.put(tables.SpentItem{WinCountKey: key, Spent: spent + cost.Count})
		b.spends = append(b.spends, tables.Spend{
			WinCountKey: key, SpentBefore: spent, WonBefore: b.winCounts.get(key).Wins, Cost: cost.Count,
			Draw: draw, Revision: a.draw.Revision.Number, Task: a.Task,
		})
	}
}

func (b *batch) recordWin(a *entry, win *rules.Win, award *tables.Award) {
	prize, drop := win.Prize, a.draw.Revision.DropIn(a.draw.Task, &a.draw.Task.Drops[win.Drop], a.area)
	b.awards[award.ID], b.won = award, append(b.won, award)
	b.winCounts.put(tables.WinCount{WinCountKey: a.winCountKey(""), WinCount: win.WinCount})
	b.winCounts.put(tables.WinCount{WinCountKey: a.winCountKey(prize.ID), Kind: prize.Kind, WinCount: win.After.WinCount})
	b.pools.put(tables.Pool{
		PoolKey: a.poolKey(prize.ID), Kind: prize.Kind, Currency: award.Currency,
		Ceiling: drop.Stock, BudgetMinor: drop.BudgetMinor, Stock: win.After.Stock, IssuedAt: win.At, PerPOI: a.draw.Task.PerPOI,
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
		Round: a.round.Key, Task: a.Task, POI: a.POI, District: a.draw.Districts.Smallest(),
		PoolRound: pool.Round, PoolDistrict: pool.District,
		Prize: prize.ID, Kind: prize.Kind, Name: prize.Name, Merchant: cmp.Or(prize.Merchant, a.draw.Task.Merchant),
		NthOfPrize: win.After.WinCount.Wins, NthWin: win.WinCount.Wins,
		Endpoint: prize.Endpoint, WonAt: win.At, ExpiresAt: rules.MillisOf(prize.Expires),
		Test: a.draw.Revision.Campaign.Test, RedeemAt: prize.RedeemAt,
	}
	if validUntil := win.At + rules.Millis(prize.ValidFor.Milliseconds()); prize.ValidFor > 0 {
		award.ExpiresAt = min(validUntil, cmp.Or(award.ExpiresAt, validUntil))
	}
	switch {
	case prize.Kind == config.Cash:
		award.AmountMinor, award.Currency = win.AmountMinor, a.draw.Revision.Campaign.Currency.Code
		award.Payout, award.OpenID = prize.Payout, a.OpenID
		if award.Test { // every way of paying goes by the payout, and so does a receiver that knows nothing of tests
			award.Payout, award.OpenID = config.PayoutNone, ""
		}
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

func (b *batch) saveSpends(ctx context.Context, tx *sqldb.Tx) error {
	if err := b.spentItems.save(ctx, tx); err != nil {
		return err
	}
	return tables.Spends.Insert(ctx, tx, b.spends...)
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
		if fault := b.redis.Faults[c.Player]; fault != nil && c.result.Award == nil && b.draws.get(c.drawKey()).ID == "" {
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

func (a *entry) pointKey() tables.PointKey {
	return tables.PointKey{Campaign: a.Campaign, Task: a.Task, POI: a.POI}
}

func (a *entry) winCountKey(prize string) tables.WinCountKey {
	return tables.WinCountKey{Player: a.Player, Campaign: a.Campaign, Prize: prize}
}

func (a *entry) poolKey(prize string) tables.PoolKey {
	return tables.PoolKey{Campaign: a.Campaign, Pool: a.draw.Task.Pool(prize, a.round, a.area)}
}

func (a *entry) prizeKey(prize string) tables.PrizeKey {
	return tables.PrizeKey{Campaign: a.Campaign, Prize: prize}
}
