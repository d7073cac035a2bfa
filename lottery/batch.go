package lottery

import (
	"cmp"
	"context"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/bulk"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// batch is many draws in one transaction: read all that they need, decide
// them one by one in memory, and write what changed.
//
// Locks are taken in the order gate, seats, players, pools, supplies.
type batch struct {
	ledger *Ledger
	tx     *sqldb.Tx
	now    time.Time

	tickets []*ticket
	// attempts follows the order of tickets.
	attempts   []attempt
	quarantine quarantine

	players   *sheet[string, tables.Player]
	draws     *sheet[tables.DrawKey, tables.Draw]
	tries     *sheet[tables.TryKey, tables.Try]
	standings *sheet[tables.StandingKey, tables.Standing]
	pools     *sheet[tables.PoolKey, tables.Pool]
	supplies  *sheet[tables.SupplyKey, tables.Supply]

	// bulk is what Redis holds, and is empty without it.
	bulk *bulk.Sheet

	// awards holds, by id, those that are replayed and those that are won.
	awards map[string]*Award
	won    []*Award
	// codeless are the won coupons that wait for an imported code.
	codeless map[tables.Code]*Award
}

func newBatch(l *Ledger, tx *sqldb.Tx, tickets []*ticket, known quarantine) *batch {
	draws := len(tickets)
	return &batch{
		ledger: l, tx: tx, tickets: tickets, attempts: make([]attempt, draws), quarantine: known,
		players:   playerSheet(draws),
		draws:     newSheet(tables.Draws, draws, func(r *tables.Draw) *tables.DrawKey { return &r.DrawKey }),
		tries:     newSheet(tables.Tries, draws, func(r *tables.Try) *tables.TryKey { return &r.TryKey }),
		standings: newSheet(tables.Standings, 2*draws, func(r *tables.Standing) *tables.StandingKey { return &r.StandingKey }),
		pools:     newSheet(tables.Pools, 0, func(r *tables.Pool) *tables.PoolKey { return &r.PoolKey }),
		supplies:  supplySheet(),
		bulk:      &bulk.Sheet{},
		awards:    make(map[string]*Award, draws), codeless: map[tables.Code]*Award{},
	}
}

func playerSheet(size int) *sheet[string, tables.Player] {
	return newSheet(tables.Players, size, func(r *tables.Player) *string { return &r.Player })
}

func supplySheet() *sheet[tables.SupplyKey, tables.Supply] {
	return newSheet(tables.Supplies, 0, func(r *tables.Supply) *tables.SupplyKey { return &r.SupplyKey })
}

func (b *batch) run(ctx context.Context) error {
	for i, t := range b.tickets {
		a := &b.attempts[i]
		a.Request = &t.Request
		if a.obstacle = b.quarantine.check(a, ofPlayer, ofKey); a.obstacle == nil {
			b.players.want(a.Player)
			b.draws.want(a.drawKey())
		}
	}
	err := inOrder(ctx, b.tx,
		b.ledger.control.enter,
		b.onRows(ofPlayer, b.lockSeats, b.players.lock),
		b.onRows(ofKey, b.draws.read, b.readReplayedAwards),
		b.onRows(ofCampaign, b.prepare),
		b.onRows(ofPlayerInCampaign, b.tries.read, b.standings.read),
		b.readBulk,
		b.onRows(ofPools, b.pools.lock),
		b.onRows(ofTask, b.supplies.lock),
	)
	if err != nil {
		return err
	}
	for i, t := range b.tickets {
		t.replayed = b.firstAnswer(t.drawKey()).ID != ""
		t.result, t.err = b.answer(&b.attempts[i])
	}
	return inOrder(ctx, b.tx,
		b.onRows(ofPlayer, b.players.confirmMissing, b.players.save),
		b.onRows(ofPools, b.pools.save),
		b.onRows(ofPrizeWon, b.supplies.save, b.takeCodes, b.saveCoupons),
		b.onRows(ofPlayerInCampaign, b.draws.save, b.tries.save, b.standings.save, b.saveAwards),
		b.saveBulk,
	)
}

// prepare finds each new draw's campaign and task, and asks for the rows that it needs.
func (b *batch) prepare(ctx context.Context, tx *sqldb.Tx) error {
	b.now = b.ledger.now()
	for i := range b.attempts {
		a := &b.attempts[i]
		if a.obstacle != nil || b.draws.get(a.drawKey()).ID != "" {
			continue
		}
		if a.obstacle = b.quarantine.check(a, ofCampaign, ofTask, ofPlayerInCampaign); a.obstacle != nil {
			continue
		}
		published, err := b.ledger.control.campaign(ctx, tx, a.Campaign)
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

func (b *batch) wantRows(a *attempt) {
	b.tries.want(a.tryKey())
	b.standings.want(a.standingKey(""))
	for _, drop := range a.draw.Task.Drops {
		b.standings.want(a.standingKey(drop.Prize))
		b.pools.want(a.poolKey(drop.Prize))
		if prize, _ := a.draw.Revision.Campaign.Prize(drop.Prize); hasSupply(prize) {
			b.supplies.want(a.supplyKey(drop.Prize))
		}
	}
}

// hasSupply spares other prizes a lock that all their pools would share.
func hasSupply(prize *config.Prize) bool { return prize.ImportedCodes || prize.Rate.Count > 0 }

func (b *batch) answer(a *attempt) (Result, error) {
	if first := b.firstAnswer(a.drawKey()); first.ID != "" {
		return b.replay(a.Request, first)
	}
	if err := cmp.Or(a.obstacle, b.bulk.Faults[a.Player]); err != nil {
		return Result{}, err
	}
	roll, refusal := rules.Decide(a.draw, b.state(a), b.ledger.dice)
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

func (b *batch) state(a *attempt) rules.State {
	state := rules.State{
		Blocked:   b.players.get(a.Player).BlockedAt != 0,
		Paused:    b.ledger.control.paused(a.Campaign, a.Task),
		LastSeen:  b.lastSeen(a.Player),
		TriesUsed: b.tries.get(a.tryKey()).Used + b.bulk.Tries[a.tryKey()],
		Standing:  b.standings.get(a.standingKey("")).Standing,
		Drops:     make([]rules.DropState, len(a.draw.Task.Drops)),
	}
	for i, drop := range a.draw.Task.Drops {
		state.Drops[i] = rules.DropState{
			Stock:    b.pools.get(a.poolKey(drop.Prize)).Stock,
			Supply:   b.supplies.get(a.supplyKey(drop.Prize)).Supply,
			Standing: b.standings.get(a.standingKey(drop.Prize)).Standing,
		}
	}
	return state
}
