package lottery

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/books"
	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
	"github.com/redrain/redrain/lottery/internal/wechat/payer"
)

type (
	// Event is one change of an order, and the webhook that tells of it.
	Event = tables.Event
	// Books account for a campaign's budget.
	Books = books.Books
	// BookLine says where a budget is.
	BookLine = books.Line
)

// Order is an award and all that has happened to it.
type Order struct {
	Award
	Events []Event
	// Bills are its WeChat Pay transfers, oldest first. Only the last can be open or parked.
	Bills []Bill
}

func (o *Order) readHistory(ctx context.Context, tx *sqldb.Tx) (err error) {
	if o.Events, err = orders.History(ctx, tx, o.ID); err != nil {
		return err
	}
	o.Bills, err = payer.Bills(ctx, tx, o.ID)
	return err
}

// OrderFilter selects orders. An empty field selects all.
type OrderFilter struct {
	Campaign, Player, Kind string
	// Status is the one shown, so a coupon is expired from its time on, recorded or not.
	Status string
	// Parked keeps only those whose WeChat bill waits for a person.
	Parked bool
	Page
}

// where returns the filter's conditions in SQL.
func (f OrderFilter) where(now time.Time) (query string, args []any) {
	const afterAllIDs = "~"
	query, args = " WHERE id < ?", []any{cmp.Or(f.Before, afterAllIDs)}
	for _, c := range [][2]string{{"campaign", f.Campaign}, {"player", f.Player}, {"kind", f.Kind}} {
		if c[1] != "" {
			query, args = query+" AND "+c[0]+" = ?", append(args, strings.ToValidUTF8(c[1], "?"))
		}
	}
	if f.Parked {
		query += " AND id IN (SELECT award FROM bills WHERE due_at > 0 AND parked <> '')"
	}
	const lapsed = "(kind = 'coupon' AND status = 'won' AND expires_at BETWEEN 1 AND ?)"
	switch tables.Status(f.Status) {
	case "":
		return query, args
	case tables.Won:
		return query + " AND status = 'won' AND NOT " + lapsed, append(args, rules.MillisOf(now))
	case tables.Expired:
		return query + " AND (status = 'expired' OR " + lapsed + ")", append(args, rules.MillisOf(now))
	default:
		return query + " AND status = ?", append(args, strings.ToValidUTF8(f.Status, "?"))
	}
}

// Orders returns a page of orders, newest first, without their events.
func (l *Ledger) Orders(ctx context.Context, filter OrderFilter) ([]Award, error) {
	now := l.now()
	where, args := filter.where(now)
	var awards []Award
	err := l.db.SelectContext(ctx, &awards, tables.Awards.Select()+where+" ORDER BY id DESC LIMIT ?", append(args, filter.Limit)...)
	for i := range awards {
		awards[i] = awards[i].AsOf(now)
	}
	return awards, err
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

// Books draws up a campaign's books from one snapshot.
func (l *Ledger) Books(ctx context.Context, campaign string) (b Books, err error) {
	err = l.db.Read(ctx, func(tx *sqldb.Tx) error {
		terms, err := publishedTerms(ctx, tx, campaign)
		if err == nil {
			b, err = books.Read(ctx, tx, terms, l.now())
		}
		return err
	})
	return b, err
}

// Expire ends the awards that were not collected or redeemed in time. A server
// calls it every few seconds.
func (l *Ledger) Expire(ctx context.Context) error { return orders.Expire(ctx, l.db, l.now()) }
