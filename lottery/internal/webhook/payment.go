package webhook

import (
	"context"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// clearance sorts requests to pay, each of another order, by what may become of them.
type clearance struct {
	letters      []letter
	starting     []*tables.Award
	held, unsent []tables.Event
}

// clearPayments applies the rule for money, before every send. The letters that
// it returns are of orders committed as paying, which can neither expire nor be
// cancelled under their payer.
func (o Outbox) clearPayments(ctx context.Context, events []tables.Event) (c clearance, err error) {
	if len(events) == 0 {
		return c, nil
	}
	err = o.DB.Write(ctx, func(tx *sqldb.Tx) error {
		awards, err := tables.Awards.Lock(ctx, tx, awardKeys(events)...)
		if err != nil {
			return err
		}
		holds, err := orders.LockHolds(ctx, tx, events[0].Award)
		if err != nil {
			return err
		}
		now := o.Now()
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
			c.letters = append(c.letters, letter{event, *award})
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
	if _, err := rewrite(ctx, tx, c.unsent, func(e *tables.Event) { e.Delivery = tables.Unsent }); err != nil {
		return err
	}
	if _, err := rewrite(ctx, tx, c.held, func(e *tables.Event) { e.Lane = tables.HeldLane }); err != nil {
		return err
	}
	return orders.Move(ctx, tx, tables.AwardPaying, orders.Change{Actor: orders.System, At: now}, c.starting...)
}
