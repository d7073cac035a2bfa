package webhook

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// Status pages and metrics ask all the time what waits, and where nobody wants
// webhooks that is every event of all time. So each question reads a bounded number.
const (
	// maxCounted is where the counts stop. They read only the index.
	maxCounted = 1_000_000
	// maxRead is how many events of a lane are looked into. The counts of an endpoint that no server has stop there too.
	maxRead = 10_000
)

// Backlog says what waits for one endpoint, and who serves it.
type Backlog struct {
	Endpoint string
	// The counts stop at a million, or without a Node at 10,000.
	Pending, GaveUp int64
	// OldestPending is when the oldest pending event happened, among the 10,000 of each lane that are due first; zero without one.
	OldestPending time.Time
	// Off is set from a 410 until the endpoint is enabled.
	Off bool
	// Node is empty if no running server has the endpoint in its settings.
	Node string
}

// Backlog lists, by name, the endpoints that were ever served or have events waiting.
func (o *Outbox) Backlog(ctx context.Context) (all []Backlog, _ error) {
	backlogs, err := o.states(ctx)
	if err != nil {
		return nil, err
	}
	if err := o.addUnserved(ctx, backlogs); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(backlogs)) {
		b := backlogs[name]
		pending, pendingArgs := counting(b, "delivery = 'pending'")
		gaveUp, gaveUpArgs := counting(b, "delivery = 'gave_up'")
		first, firstArgs := endsOfLanes(name, "happened_at", "ASC")
		var oldest rules.Millis
		err := o.db.QueryRowContext(ctx, "SELECT ("+pending+"), ("+gaveUp+"), (SELECT COALESCE(MIN(happened_at), 0) FROM "+first+")",
			slices.Concat(pendingArgs, gaveUpArgs, firstArgs)...).Scan(&b.Pending, &b.GaveUp, &oldest)
		if err != nil {
			return nil, err
		}
		b.OldestPending = oldest.Time()
		all = append(all, b)
	}
	return all, nil
}

// addUnserved adds the endpoints that only events name.
func (o *Outbox) addUnserved(ctx context.Context, backlogs map[string]Backlog) error {
	for _, delivery := range []tables.DeliveryState{tables.Pending, tables.GaveUp} {
		names, err := o.endpointsWith(ctx, delivery, math.MaxInt)
		if err != nil {
			return err
		}
		for _, name := range names {
			if _, known := backlogs[name]; !known {
				backlogs[name] = Backlog{Endpoint: name}
			}
		}
	}
	return nil
}

// endpointsWith lists those that have events in a state. It skips through the index from one to the next, as millions may be waiting.
func (o *Outbox) endpointsWith(ctx context.Context, delivery tables.DeliveryState, most int) (names []string, _ error) {
	for after := ""; len(names) < most; after = names[len(names)-1] {
		next, err := tables.Select[string](ctx, o.db, "SELECT endpoint FROM events WHERE delivery = ? AND endpoint > ? ORDER BY endpoint LIMIT 1", delivery, after)
		if err != nil || len(next) == 0 {
			return names, err
		}
		names = append(names, next[0])
	}
	return names, nil
}

// counting returns a query that counts those of an endpoint's events that meet a condition.
func counting(b Backlog, where string, args ...any) (string, []any) {
	most := maxCounted
	if b.Node == "" {
		most = maxRead
	}
	return "SELECT COUNT(*) FROM (SELECT 1 FROM events WHERE " + where + " AND endpoint = ? LIMIT ?) AS counted", append(args, b.Endpoint, most)
}

// endsOfLanes returns a table of an endpoint's pending events: those of each lane that are due first, or with DESC last.
func endsOfLanes(endpoint, columns, order string) (table string, args []any) {
	var parts []string
	for lane := tables.HeldLane; lane <= tables.OtherLane; lane++ {
		parts = append(parts, "SELECT * FROM (SELECT "+columns+" FROM events WHERE delivery = 'pending' AND endpoint = ? AND lane = ? ORDER BY due_at "+order+" LIMIT ?) AS part")
		args = append(args, endpoint, lane, maxRead)
	}
	return "(" + strings.Join(parts, " UNION ALL ") + ") AS ends", args
}

// Waiting says why an endpoint's pending events wait.
type Waiting struct {
	// EverServed is false if no server has ever had the endpoint in its settings.
	EverServed bool
	// Payments counts the requests to pay, and Held those more that a hold keeps back.
	Payments, Held int64
	// Failing counts the events whose last sending failed, among the 10,000 of each lane that are due last. LastError is that of one of them.
	Failing   int64
	LastError string
}

// WhyWaiting looks into one endpoint's part of the [Outbox.Backlog].
func (o *Outbox) WhyWaiting(ctx context.Context, endpoint string) (w Waiting, err error) {
	states, err := o.states(ctx)
	if err != nil {
		return w, err
	}
	b, served := states[endpoint]
	b.Endpoint, w.EverServed = strings.ToValidUTF8(endpoint, "?"), served
	for lane, count := range map[tables.Lane]*int64{tables.PaymentLane: &w.Payments, tables.HeldLane: &w.Held} {
		query, args := counting(b, "delivery = 'pending' AND lane = ?", lane)
		if err := o.db.GetContext(ctx, count, query, args...); err != nil {
			return w, err
		}
	}
	if !served {
		return w, nil // nothing was sent
	}
	last, args := endsOfLanes(b.Endpoint, "sends, last_error", "DESC") // a failure puts its event off
	err = o.db.QueryRowContext(ctx, "SELECT COUNT(*), COALESCE(MAX(last_error), '') FROM "+last+" WHERE sends > 0", args...).Scan(&w.Failing, &w.LastError)
	return w, err
}
