package lottery

import (
	"context"
	"strings"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
	"github.com/redrain/redrain/lottery/internal/wechat/payer"
)

// Event is one change of an order, and the webhook that tells of it.
type Event = tables.Event

// Order is an award and all that has happened to it.
type Order struct {
	Award
	Events []Event
	// Bills are its WeChat Pay transfers, oldest first. Only the last can be open or parked.
	Bills []Bill
	// InDoubt says that it may have been paid without a record. DoubtProblem is why WeChat Pay could not tell.
	InDoubt      bool
	DoubtProblem string
}

func (o *Order) readHistory(ctx context.Context, tx *sqldb.Tx) (err error) {
	if o.Events, err = orders.History(ctx, tx, o.ID); err != nil {
		return err
	}
	if o.Bills, err = payer.Bills(ctx, tx, o.ID); err != nil {
		return err
	}
	doubts, err := tables.Doubts.Find(ctx, tx, tables.Doubt{Award: o.ID})
	if o.InDoubt, o.DoubtProblem = len(doubts) > 0, ""; o.InDoubt {
		o.DoubtProblem = doubts[0].Problem
	}
	return err
}

// Order returns one order, by its award's id.
func (l *Ledger) Order(ctx context.Context, id string) (order Order, err error) {
	err = l.db.Read(ctx, func(tx *sqldb.Tx) error {
		found, err := tables.Awards.Find(ctx, tx, Award{ID: strings.ToValidUTF8(id, "?")})
		if err != nil {
			return err
		}
		if len(found) == 0 {
			return rules.Refuse(rules.NotFound, "there is no award %.60q", id)
		}
		order.Award = found[0].AsOf(l.now())
		return order.readHistory(ctx, tx)
	})
	return order, err
}

// Expire ends the awards that were not collected or redeemed in time. A server
// calls it every few seconds.
func (l *Ledger) Expire(ctx context.Context) error { return orders.Expire(ctx, l.db, l.now()) }
