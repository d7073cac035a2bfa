// Package webhook delivers the events of orders as Standard Webhooks.
//
// Every event is sent at least once, under one id and with one body, unless it
// asks for a payment that its order no longer awaits. One node at a time holds
// an endpoint, by a lease, so an event needs no claim of its own and a crash
// leaves it pending. A receiver is asked to pay only after the order is
// committed as paying. Neither secrets nor URLs reach a log or the database.
package webhook

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/redrain/redrain/internal/ident"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/ids"
	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// rowsAtOnce keeps a transaction short, since draws may wait for it.
const rowsAtOnce = 250

const (
	defaultPage = 100
	maxPage     = 10_000
)

// Outbox is the ledger's events, seen as webhooks. Its methods are part of lottery.Ledger.
type Outbox struct {
	db  *sqldb.DB
	now func() time.Time
}

// NewOutbox returns the outbox of a ledger.
func NewOutbox(db *sqldb.DB, now func() time.Time) Outbox { return Outbox{db, now} }

// Filter selects events. An empty field selects all.
type Filter struct {
	// Delivery is pending, delivered, gave_up or unsent.
	Delivery, Endpoint, Campaign string
	// Page's Before is the ID of the last event of the previous page. Its Limit
	// is 100 if 0, and at most 10,000.
	orders.Page
}

// Webhooks returns a page of events, the newest award's first.
func (o *Outbox) Webhooks(ctx context.Context, f Filter) (events []tables.Event, err error) {
	last, err := f.check()
	if err != nil {
		return nil, err
	}
	query, args := tables.Events.Select()+" WHERE award <= ? AND (award < ? OR seq < ?)", []any{last.Award, last.Award, last.Seq}
	for _, c := range [][2]string{{"delivery", f.Delivery}, {"endpoint", f.Endpoint}, {"campaign", f.Campaign}} {
		if c[1] != "" {
			query, args = query+" AND "+c[0]+" = ?", append(args, strings.ToValidUTF8(c[1], "?"))
		}
	}
	err = o.db.SelectContext(ctx, &events, query+" ORDER BY award DESC, seq DESC LIMIT ?", append(args, cmp.Or(f.Limit, defaultPage))...)
	return events, err
}

// Replay names what to send again. Exactly one field is set.
type Replay struct {
	// Event is the ID of one event, whatever has become of it.
	Event string
	// Endpoint stands for all of its events that gave up.
	Endpoint string
}

// ReplayWebhooks makes events due now, under their old ids and with all their
// retries again. A request to pay is still sent only if its order awaits it.
func (o *Outbox) ReplayWebhooks(ctx context.Context, r Replay) (count int64, err error) {
	switch {
	case (r.Event == "") == (r.Endpoint == ""):
		return 0, rules.Refuse(rules.Invalid, "name either one event to replay, or an endpoint for all that gave up on it")
	case r.Endpoint != "":
		return o.replayAll(ctx, r.Endpoint)
	}
	if err := o.replayOne(ctx, r.Event); err != nil {
		return 0, err
	}
	return 1, nil
}

// EnableEndpoint turns an endpoint on again, on all nodes, after a 410 turned it off.
func (o *Outbox) EnableEndpoint(ctx context.Context, name string) (changed bool, err error) {
	err = o.db.Write(ctx, func(tx *sqldb.Tx) error {
		found, err := tables.Endpoints.Lock(ctx, tx, tables.Endpoint{Name: strings.ToValidUTF8(name, "?")})
		if err != nil {
			return err
		}
		if len(found) == 0 {
			return noEndpoint(name)
		}
		changed, found[0].OffAt = found[0].OffAt != 0, 0
		return tables.Endpoints.Upsert(ctx, tx, found...)
	})
	return changed, err
}

// check returns the key that the page comes before.
func (f Filter) check() (key tables.Event, err error) {
	switch {
	case !slices.Contains([]tables.DeliveryState{"", tables.Pending, tables.Delivered, tables.GaveUp, tables.Unsent}, tables.DeliveryState(f.Delivery)):
		return key, rules.Refuse(rules.Invalid, "a delivery is pending, delivered, gave_up or unsent, not %.40q", f.Delivery)
	case f.Limit < 0 || f.Limit > maxPage:
		return key, rules.Refuse(rules.Invalid, "the limit must be 1 to %d, not %d", maxPage, f.Limit)
	case f.Before == "":
		return tables.Event{Award: ids.AfterAll}, nil
	}
	return parseID(f.Before)
}

// parseID returns the key and the time of the event with an id.
func parseID(id string) (key tables.Event, _ error) {
	_, err := fmt.Sscanf(strings.ReplaceAll(id, "_", " "), "evt %s %d %d", &key.Award, &key.Seq, &key.HappenedAt)
	if err != nil || !ident.Valid(key.Award) || key.ID() != id {
		return key, rules.Refuse(rules.Invalid, "%.60q is no event's id; copy one from `redrain webhooks list` or `orders show`", id)
	}
	return key, nil
}

func (o *Outbox) replayOne(ctx context.Context, id string) error {
	key, err := parseID(id)
	if err != nil {
		return err
	}
	return o.db.Write(ctx, func(tx *sqldb.Tx) error {
		found, err := tables.Events.Lock(ctx, tx, key)
		switch {
		case err != nil:
			return err
		case len(found) == 0 || found[0].ID() != id:
			return rules.Refuse(rules.NotFound, "there is no event %s", id)
		case found[0].Type == tables.AwardPaying || found[0].Type == tables.AwardReopened:
			return rules.Refuse(rules.WrongState, "event %s is an %s, which is only for the record and is never sent", id, found[0].Type)
		}
		o.renew(&found[0])
		return tables.Events.Upsert(ctx, tx, found...)
	})
}

func (o *Outbox) replayAll(ctx context.Context, endpoint string) (count int64, err error) {
	states, err := o.states(ctx)
	if err != nil {
		return 0, err
	}
	if _, ok := states[endpoint]; !ok {
		return 0, noEndpoint(endpoint)
	}
	for {
		found, renewed, err := o.replaySome(ctx, endpoint)
		if err != nil {
			return count, err
		}
		if count += renewed; found < rowsAtOnce {
			return count, nil
		}
	}
}

func (o *Outbox) replaySome(ctx context.Context, endpoint string) (found int, renewed int64, err error) {
	var events []tables.Event
	err = o.db.SelectContext(ctx, &events, "SELECT award, seq FROM events WHERE delivery = 'gave_up' AND endpoint = ? LIMIT ?", endpoint, rowsAtOnce)
	if err != nil || len(events) == 0 {
		return 0, 0, err
	}
	err = o.db.Write(ctx, func(tx *sqldb.Tx) (err error) {
		renewed, err = tables.Rewrite(ctx, tx, tables.Events, events, func(event *tables.Event) {
			if event.Delivery == tables.GaveUp {
				o.renew(event)
			}
		})
		return err
	})
	return len(events), renewed, err
}

func (o *Outbox) renew(event *tables.Event) {
	event.Delivery, event.DueAt, event.Sends = tables.Pending, rules.MillisOf(o.now()), 0
}

// states returns backlogs without their counts.
func (o *Outbox) states(ctx context.Context) (map[string]Backlog, error) {
	states, now := map[string]Backlog{}, rules.MillisOf(o.now())
	return states, tables.Each(ctx, o.db, func(row tables.Endpoint) {
		if row.LeasedUntil <= now {
			row.Node = ""
		}
		states[row.Name] = Backlog{Endpoint: row.Name, Off: row.OffAt != 0, Node: row.Node}
	}, tables.Endpoints.Select())
}

func noEndpoint(name string) error {
	return rules.Refuse(rules.NotFound, "no server has had a webhook endpoint %.70q in its settings", name)
}
