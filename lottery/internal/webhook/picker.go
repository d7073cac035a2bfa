package webhook

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// picker chooses what an endpoint gets next. It picks only what can start at
// once, so no request to pay grows stale in a queue.
type picker struct {
	Outbox
	endpoint string
	// turn counts the picks that found something.
	turn int
	// settled are the holds under which nothing is left to bring back from HeldLane; nil if unknown.
	settled orders.Holds
}

// batch is one pick.
type batch struct {
	letters []letter
	room    int
	// taken are the orders that are being worked on.
	taken map[string]bool
	// found tells that there was work, so that there may be more.
	found bool
}

// pick returns up to room letters, of as many orders, and none of a busy order.
func (p *picker) pick(ctx context.Context, room int, busy map[string]bool) (*batch, error) {
	b := &batch{room: room, taken: maps.Clone(busy)}
	holds, err := orders.ReadHolds(ctx, p.DB)
	if err == nil {
		b.found, err = p.bringBack(ctx, holds)
	}
	for _, lane := range lanesAt(p.turn) {
		if err == nil && len(b.letters) < room {
			err = p.fill(ctx, b, lane, holds)
		}
	}
	if len(b.letters) > 0 {
		p.turn++
	}
	return b, err
}

// lanesAt lets each of the later lanes go first at one turn in ten, so that none starves.
func lanesAt(turn int) [3]tables.Lane {
	switch turn % 10 {
	case 8:
		return [...]tables.Lane{tables.CashLane, tables.PaymentLane, tables.OtherLane}
	case 9:
		return [...]tables.Lane{tables.OtherLane, tables.PaymentLane, tables.CashLane}
	}
	return [...]tables.Lane{tables.PaymentLane, tables.CashLane, tables.OtherLane}
}

func (p *picker) fill(ctx context.Context, b *batch, lane tables.Lane, holds orders.Holds) error {
	room := b.room - len(b.letters)
	s := selection{endpoint: p.endpoint, lane: lane, column: "award", except: slices.Collect(maps.Keys(b.taken)), limit: room}
	isHeld := func(campaign string) bool { return lane == tables.PaymentLane && holds.Held(campaign) }
	if slices.ContainsFunc(slices.Collect(maps.Keys(holds)), isHeld) {
		s.limit = rowsAtOnce // held events take no room, and are set aside in bulk
	}
	due, err := p.due(ctx, s, rules.MillisOf(p.Now()))
	if err != nil || len(due) == 0 {
		return err
	}
	letters, err := p.prepare(ctx, lane, b.take(due, room, isHeld))
	if err == nil {
		// A hold that was lifted just now may have cleared more than there is room for.
		b.letters, b.found = append(b.letters, letters[:min(room, len(letters))]...), true
	}
	return err
}

// take keeps one event of each order: all that are held, and room of the others.
func (b *batch) take(due []tables.Event, room int, isHeld func(campaign string) bool) (events []tables.Event) {
	for _, event := range due {
		held := isHeld(event.Campaign)
		if b.taken[event.Award] || !held && room == 0 {
			continue
		}
		if !held {
			room--
		}
		events, b.taken[event.Award] = append(events, event), true
	}
	return events
}

func (p *picker) prepare(ctx context.Context, lane tables.Lane, events []tables.Event) ([]letter, error) {
	if lane != tables.PaymentLane {
		return p.address(ctx, events)
	}
	cleared, err := p.clearPayments(ctx, events)
	return cleared.letters, err
}

// bringBack returns to PaymentLane some of the events whose hold is over. It
// reads past those still held only when the holds have changed.
func (p *picker) bringBack(ctx context.Context, holds orders.Holds) (found bool, err error) {
	held := slices.DeleteFunc(slices.Collect(maps.Keys(holds)), func(campaign string) bool { return !holds.Held(campaign) })
	if holds.Held("") || len(held) > 0 && maps.Equal(holds, p.settled) {
		return false, nil
	}
	p.settled = nil
	events, err := p.due(ctx, selection{endpoint: p.endpoint, lane: tables.HeldLane, column: "campaign", except: held, limit: rowsAtOnce}, math.MaxInt64)
	if err != nil {
		return false, err
	}
	if len(events) == 0 {
		p.settled = holds
		return false, nil
	}
	return true, p.edit(ctx, events, func(e *tables.Event) { e.Lane = tables.PaymentLane })
}
