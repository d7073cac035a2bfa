package draw

import (
	"context"
	"errors"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/redisstore"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

var (
	// errConfigChanged says that an operator has changed something since the node last read it.
	errConfigChanged = errors.New("the campaigns have changed")
	// errYield says that an operator's change is waiting for a gap between commits.
	errYield = errors.New("an operator waits for the config lock")
)

// batch is one attempt at many draws. It reads all that they need in one round trip and without
// locks, decides them one by one in memory, and sends what changed with the commit in another.
type batch struct {
	engine  *Engine
	session *sqldb.Session
	attempt
	now     time.Time
	entries []entry
	// config and yieldRequest are the batch's stripe of the config lock, and the one for requests to yield, as they were read.
	config, yieldRequest tables.ConfigStripe

	players       *rowCache[string, tables.Player]
	draws         *rowCache[tables.DrawKey, tables.Draw]
	tries         *rowCache[tables.TryKey, tables.Try]
	winCounts     *rowCache[tables.WinCountKey, tables.WinCount]
	spentItems    *rowCache[tables.WinCountKey, tables.SpentItem]
	pools         *rowCache[tables.PoolKey, tables.Pool]
	prizeCounters *rowCache[tables.PrizeKey, tables.PrizeCounter]
	// codesWanted counts the draws that could win each prize with imported codes, and codes holds that many of its next.
	codesWanted map[tables.PrizeKey]int
	codes       map[tables.Code]string

	// redis is what Redis holds, and is empty without it.
	redis *redisstore.Batch

	// awards holds, by id, those that are replayed and those that are won.
	awards  map[string]*tables.Award
	winners []*entry
	spends  []tables.Spend
}

func newBatch(e *Engine, session *sqldb.Session, a attempt) *batch {
	draws := len(a.calls)
	b := &batch{
		engine: e, session: session, attempt: a, now: e.Now(), entries: make([]entry, draws),
		players:       newRowCache(tables.Players, draws, func(r *tables.Player) *string { return &r.Player }),
		draws:         newRowCache(tables.Draws, draws, func(r *tables.Draw) *tables.DrawKey { return &r.DrawKey }),
		tries:         newRowCache(tables.Tries, draws, func(r *tables.Try) *tables.TryKey { return &r.TryKey }),
		winCounts:     newRowCache(tables.WinCounts, 2*draws, func(r *tables.WinCount) *tables.WinCountKey { return &r.WinCountKey }),
		spentItems:    newRowCache(tables.SpentItems, 0, func(r *tables.SpentItem) *tables.WinCountKey { return &r.WinCountKey }),
		pools:         newRowCache(tables.Pools, 0, func(r *tables.Pool) *tables.PoolKey { return &r.PoolKey }),
		prizeCounters: newRowCache(tables.PrizeCounters, 0, func(r *tables.PrizeCounter) *tables.PrizeKey { return &r.PrizeKey }),
		codesWanted:   map[tables.PrizeKey]int{}, codes: map[tables.Code]string{},
		redis: &redisstore.Batch{}, awards: make(map[string]*tables.Award, draws),
	}
	for i, c := range a.calls {
		b.entries[i].call = c
	}
	return b
}

// run leaves an answer in each entry. The answers hold once the session has ended well.
func (b *batch) run(ctx context.Context) error {
	for _, step := range [...]func(context.Context) error{
		b.resolve, b.readRedis, b.readSQL, b.checkConfig, b.readUnexpected, b.readReplayedAwards,
		b.decide,
		b.checkLocks, b.saveRedis, b.commit,
	} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (b *batch) decide(context.Context) error {
	for i := range b.entries {
		a := &b.entries[i]
		a.result, a.err = b.answer(a)
	}
	return nil
}

func (b *batch) answer(a *entry) (Result, error) {
	if first := b.firstAnswer(a.drawKey()); first.ID != "" {
		a.replayed = true
		return b.replay(&a.Request, first)
	}
	if a.obstacle != nil {
		return Result{}, a.obstacle
	}
	if fault := b.redis.Faults[a.Player]; fault != nil {
		return Result{}, b.damaged(a.Campaign, fault)
	}
	roll, refusal := rules.Decide(a.draw, b.state(a), a.random.dice(b.engine.Source))
	if refusal != nil {
		if refusal.Code == rules.WrongCode && a.Code != "" {
			b.recordGuess(a)
		}
		return Result{}, refusal
	}
	if a.win = roll.Win; a.win != nil {
		if err := b.known.check(a, ofPrizeWon); err != nil {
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
		return Result{}, b.damaged(r.Campaign, missingAward(first.ID))
	}
	return Result{ID: first.ID, Award: award}, nil
}

// damaged lets the status show a fault that fails one draw, but not its batch.
func (b *batch) damaged(campaign string, fault error) error {
	b.engine.noteFailure(true, campaign)
	return fault
}

func (b *batch) state(a *entry) rules.State {
	state := rules.State{
		Blocked:     b.players.get(a.Player).BlockedAt != 0,
		Paused:      a.published.paused[""] || a.published.paused[a.Task],
		LastSeen:    b.lastSeen(a.Player),
		PointPaused: a.published.points.Paused(a.pointKey()),
		TriesUsed:   b.triesUsed(a.tryKey()),
		WinCount:    b.winCounts.get(a.winCountKey("")).WinCount,
		Drops:       make([]rules.DropState, len(a.draw.Task.Drops)),
	}
	if a.draw.CountsToday() {
		state.TriesToday = b.triesUsed(a.day)
	}
	if a.draw.Task.Claim.NeedsCode() {
		state.Code, state.WrongCodes = a.published.points.Code(a.pointKey()), b.tries.get(a.guesses).Used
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
	stored, inRedis := b.players.get(player).Sighting, b.redis.Seen(player)
	if stored.SeenAt > inRedis.SeenAt {
		return stored
	}
	return inRedis
}
