package webhook

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// Backlog says what waits for one endpoint, and who serves it.
type Backlog struct {
	Endpoint        string
	Pending, GaveUp int64
	// OldestPending is when the oldest pending event happened; zero without one.
	OldestPending time.Time
	// Off is set from a 410 until the endpoint is enabled.
	Off bool
	// Node is empty if no running server has the endpoint in its settings.
	Node string
}

// Backlog lists, by name, the endpoints that were ever served or have events waiting.
func (o Outbox) Backlog(ctx context.Context) ([]Backlog, error) {
	type tally struct {
		Delivery tables.Delivery `db:"delivery"`
		Endpoint string          `db:"endpoint"`
		Count    int64           `db:"events"`
		Oldest   rules.Millis    `db:"oldest"`
	}
	backlogs, err := o.states(ctx)
	if err != nil {
		return nil, err
	}
	err = sqldb.Each(ctx, o.DB, func(t tally) error {
		b := backlogs[t.Endpoint]
		if b.Endpoint = t.Endpoint; t.Delivery == tables.Pending {
			b.Pending, b.OldestPending = t.Count, t.Oldest.Time()
		} else {
			b.GaveUp = t.Count
		}
		backlogs[t.Endpoint] = b
		return nil
	}, `SELECT delivery, endpoint, COUNT(*) AS events, MIN(happened_at) AS oldest FROM events
		WHERE delivery IN ('pending', 'gave_up') GROUP BY delivery, endpoint`)
	return slices.SortedFunc(maps.Values(backlogs), func(a, b Backlog) int { return cmp.Compare(a.Endpoint, b.Endpoint) }), err
}

// states returns backlogs without their counts.
func (o Outbox) states(ctx context.Context) (map[string]Backlog, error) {
	states, now := map[string]Backlog{}, rules.MillisOf(o.Now())
	return states, sqldb.Each(ctx, o.DB, func(row tables.Endpoint) error {
		if row.LeasedUntil <= now {
			row.Node = ""
		}
		states[row.Name] = Backlog{Endpoint: row.Name, Off: row.OffAt != 0, Node: row.Node}
		return nil
	}, tables.Endpoints.Select())
}

// Enable turns an endpoint on.
func (o Outbox) Enable(ctx context.Context, name string) (changed bool, err error) {
	err = o.DB.Write(ctx, func(tx *sqldb.Tx) error {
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

func noEndpoint(name string) error {
	return rules.Refuse(rules.NotFound, "no server has had a webhook endpoint %.70q in its settings", name)
}
