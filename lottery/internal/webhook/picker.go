package webhook

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// picker chooses what an endpoint gets next. It picks only what can start at
// once, so no request to pay grows stale in a queue.
type picker struct {
	*Outbox
	endpoint string
	// picks counts the calls of pick that found something.
	picks int
	// drainedUnder are the holds under which nothing is left to bring back from HeldLane; nil if unknown.
	drainedUnder orders.Holds
}

// batch is one pick.
type batch struct {
	deliveries []delivery
	room       int
	// taken are the orders that are being worked on.
	taken map[string]bool
	// found tells that there was work, so that there may be more.
	found bool
}

// pick returns up to room deliveries, of as many orders, and none of a busy order.
func (p *picker) pick(ctx context.Context, room int, busy map[string]bool) (*batch, error) {
	b := &batch{room: room, taken: maps.Clone(busy)}
	holds, err := orders.ReadHolds(ctx, p.db)
	if err == nil {
		b.found, err = p.releaseHeld(ctx, holds)
	}
	for _, lane := range lanesAt(p.picks) {
		if err == nil && len(b.deliveries) < room {
			err = p.fill(ctx, b, lane, holds)
		}
	}
	if len(b.deliveries) > 0 {
		p.picks++
	}
	return b, err
}

// lanesAt lets each of the later lanes go first at one pick in ten, so that none starves.
func lanesAt(picks int) [3]tables.Lane {
	switch picks % 10 {
	case 8:
		return [...]tables.Lane{tables.CashLane, tables.PaymentLane, tables.OtherLane}
	case 9:
		return [...]tables.Lane{tables.OtherLane, tables.PaymentLane, tables.CashLane}
	}
	return [...]tables.Lane{tables.PaymentLane, tables.CashLane, tables.OtherLane}
}

func (p *picker) fill(ctx context.Context, b *batch, lane tables.Lane, holds orders.Holds) error {
	room := b.room - len(b.deliveries)
	s := selection{endpoint: p.endpoint, lane: lane, column: "award", except: slices.Collect(maps.Keys(b.taken)), limit: room}
	isHeld := func(campaign string) bool { return lane == tables.PaymentLane && holds.Held(campaign) }
	if slices.ContainsFunc(slices.Collect(maps.Keys(holds)), isHeld) {
		s.limit = rowsAtOnce // held events take no room, and are set aside in bulk
	}
	due, err := p.due(ctx, s, rules.MillisOf(p.now()))
	if err != nil || len(due) == 0 {
		return err
	}
	deliveries, err := p.prepare(ctx, lane, b.take(due, room, isHeld))
	if err == nil {
		// A hold that was lifted just now may have cleared more than there is room for.
		b.deliveries, b.found = append(b.deliveries, deliveries[:min(room, len(deliveries))]...), true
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

func (p *picker) prepare(ctx context.Context, lane tables.Lane, events []tables.Event) ([]delivery, error) {
	if lane != tables.PaymentLane {
		return p.withAwards(ctx, events)
	}
	cleared, err := p.clearPayments(ctx, events)
	return cleared.deliveries, err
}

// releaseHeld returns to PaymentLane some of the events whose hold is over. It
// reads past those still held only when the holds have changed.
func (p *picker) releaseHeld(ctx context.Context, holds orders.Holds) (found bool, err error) {
	held := slices.DeleteFunc(slices.Collect(maps.Keys(holds)), func(campaign string) bool { return !holds.Held(campaign) })
	if holds.Held("") || len(held) > 0 && maps.Equal(holds, p.drainedUnder) {
		return false, nil
	}
	p.drainedUnder = nil
	events, err := p.due(ctx, selection{endpoint: p.endpoint, lane: tables.HeldLane, column: "campaign", except: held, limit: rowsAtOnce}, math.MaxInt64)
	if err != nil {
		return false, err
	}
	if len(events) == 0 {
		p.drainedUnder = holds
		return false, nil
	}
	return true, p.edit(ctx, events, func(e *tables.Event) { e.Lane = tables.PaymentLane })
}

// selection names some of the due events of one lane.
type selection struct {
	endpoint string
	lane     tables.Lane
	// column must have none of the values in except.
	column string
	except []string
	limit  int
}

// due returns those that have waited longest.
func (o *Outbox) due(ctx context.Context, s selection, by rules.Millis) (events []tables.Event, err error) {
	query := tables.Events.Select() + " WHERE delivery = 'pending' AND endpoint = ? AND lane = ? AND due_at <= ?"
	args := []any{s.endpoint, s.lane, by}
	if len(s.except) > 0 {
		query += " AND " + s.column + " NOT IN (?" + strings.Repeat(",?", len(s.except)-1) + ")"
	}
	for _, value := range s.except {
		args = append(args, value)
	}
	err = o.db.SelectContext(ctx, &events, query+" ORDER BY due_at LIMIT ?", append(args, s.limit)...)
	return events, err
}

// withAwards joins events, each of another order, to their awards. In a damaged
// ledger, one without an award gives up, or it would block its lane.
func (o *Outbox) withAwards(ctx context.Context, events []tables.Event) (deliveries []delivery, err error) {
	var awards []tables.Award
	if err := o.db.Read(ctx, func(tx *sqldb.Tx) (err error) {
		awards, err = tables.Awards.Find(ctx, tx, awardKeys(events)...)
		return err
	}); err != nil {
		return nil, err
	}
	found, orphans := byID(awards), []tables.Event(nil)
	for _, event := range events {
		if award, ok := found[event.Award]; ok {
			deliveries = append(deliveries, delivery{event, *award})
		} else {
			orphans = append(orphans, event)
		}
	}
	return deliveries, o.edit(ctx, orphans, func(e *tables.Event) { e.Delivery, e.LastError = tables.GaveUp, "its award is missing" })
}

// edit rewrites events in a transaction of its own.
func (o *Outbox) edit(ctx context.Context, events []tables.Event, edit func(*tables.Event)) error {
	if len(events) == 0 {
		return nil
	}
	return o.db.Write(ctx, func(tx *sqldb.Tx) error {
		_, err := tables.Rewrite(ctx, tx, tables.Events, events, edit)
		return err
	})
}

// clearance sorts requests to pay, each of another order, by what may become of them.
type clearance struct {
	deliveries   []delivery
	starting     []*tables.Award
	held, unsent []tables.Event
}

// clearPayments checks each request to pay against its order, before every send. The deliveries that
// it returns are of orders committed as paying, which can neither expire nor be
// cancelled under their payer.
func (o *Outbox) clearPayments(ctx context.Context, events []tables.Event) (c clearance, err error) {
	if len(events) == 0 {
		return c, nil
	}
	err = o.db.Write(ctx, func(tx *sqldb.Tx) error {
		awards, err := tables.Awards.Lock(ctx, tx, awardKeys(events)...)
		if err != nil {
			return err
		}
		holds, err := orders.LockHolds(ctx, tx, events[0].Award)
		if err != nil {
			return err
		}
		now := o.now()
		c = sortPayments(events, byID(awards), holds, now)
		return c.store(ctx, tx, now)
	})
	return c, err
}

func sortPayments(events []tables.Event, awards map[string]*tables.Award, holds orders.Holds, now time.Time) (c clearance) {
	for _, event := range events {
		switch award := awards[event.Award]; {
		case award == nil || !awaits(award, event, holds, now):
			c.unsent = append(c.unsent, event)
		case holds.Held(event.Campaign):
			c.held = append(c.held, event)
		default:
			c.deliveries = append(c.deliveries, delivery{event, *award})
			if award.Status == tables.Won {
				c.starting = append(c.starting, award)
			}
		}
	}
	return c
}

// awaits reports whether an order still wants the payment that an event asks for.
func awaits(award *tables.Award, event tables.Event, holds orders.Holds, now time.Time) bool {
	return award.Attempt == event.Attempt &&
		(award.Status == tables.Paying || award.Status == tables.Won && !orders.Overdue(award, holds, now))
}

func (c clearance) store(ctx context.Context, tx *sqldb.Tx, now time.Time) error {
	if _, err := tables.Rewrite(ctx, tx, tables.Events, c.unsent, func(e *tables.Event) { e.Delivery = tables.Unsent }); err != nil {
		return err
	}
	if _, err := tables.Rewrite(ctx, tx, tables.Events, c.held, func(e *tables.Event) { e.Lane = tables.HeldLane }); err != nil {
		return err
	}
	return orders.Move(ctx, tx, tables.AwardPaying, orders.Change{Actor: orders.System, At: now}, c.starting...)
}

func awardKeys(events []tables.Event) []tables.Award {
	keys := make([]tables.Award, len(events))
	for i, event := range events {
		keys[i].ID = event.Award
	}
	return keys
}

func byID(awards []tables.Award) map[string]*tables.Award {
	index := make(map[string]*tables.Award, len(awards))
	for i := range awards {
		index[awards[i].ID] = &awards[i]
	}
	return index
}
