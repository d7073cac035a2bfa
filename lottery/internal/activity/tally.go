// Package activity counts draws over time. Counts gather in memory and are
// added to the database apart from the draws, so that no draw writes for them.
// A crash loses those of its last seconds.
package activity

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
)

// The outcomes that are not the code of a refusal.
const (
	Won    = "won"
	Missed = "missed"
)

type key struct {
	Campaign   string `db:"campaign,key"`
	SpanMillis int64  `db:"span_ms,key"`
	StartsAt   int64  `db:"starts_at,key"`
	Outcome    string `db:"outcome,key"`
}

type row struct {
	key
	Draws      int64 `db:"draws"`
	SpentMinor int64 `db:"spent"`
}

var table = sqldb.NewTable[row]("activity")

// Tally holds the counts that are not saved yet. Its zero value is ready, and
// it is safe for concurrent use. It grows only while draws commit, so an
// outage of the database does not fill it.
type Tally struct {
	mu   sync.Mutex
	rows map[key]row
}

// Count adds one draw.
func (t *Tally) Count(campaign string, at time.Time, outcome string, spentMinor int64) {
	for _, span := range [...]time.Duration{time.Minute, time.Hour} {
		t.add(row{key{campaign, span.Milliseconds(), at.Truncate(span).UnixMilli(), outcome}, 1, spentMinor})
	}
}

func (t *Tally) add(r row) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.rows == nil {
		t.rows = map[key]row{}
	}
	t.rows[r.key] = r.plus(t.rows[r.key])
}

func (r row) plus(other row) row {
	return row{r.key, r.Draws + other.Draws, r.SpentMinor + other.SpentMinor}
}

func (t *Tally) take() (rows map[key]row) {
	t.mu.Lock()
	defer t.mu.Unlock()
	rows, t.rows = t.rows, nil
	return rows
}

// Save adds the counts to those of all nodes. If that fails, it keeps them for the next time.
func (t *Tally) Save(ctx context.Context, db *sqldb.DB) error {
	rows := t.take()
	if len(rows) == 0 {
		return nil
	}
	err := db.Write(ctx, func(tx *sqldb.Tx) error { return addRows(ctx, tx, rows) })
	if err != nil {
		for _, r := range rows {
			t.add(r)
		}
	}
	return err
}

// addRows inserts what is new, so that of two nodes that race one starts again.
func addRows(ctx context.Context, tx *sqldb.Tx, rows map[key]row) error {
	fresh := maps.Clone(rows)
	stored, err := table.Lock(ctx, tx, inOrder(rows)...)
	if err != nil {
		return err
	}
	for i, r := range stored {
		stored[i] = r.plus(rows[r.key])
		delete(fresh, r.key)
	}
	if err := table.Upsert(ctx, tx, stored...); err != nil {
		return err
	}
	return table.Insert(ctx, tx, inOrder(fresh)...)
}

// inOrder makes all nodes take their locks alike.
func inOrder(rows map[key]row) []row {
	return slices.SortedFunc(maps.Values(rows), func(a, b row) int {
		return cmp.Or(cmp.Compare(a.Campaign, b.Campaign), cmp.Compare(a.SpanMillis, b.SpanMillis),
			cmp.Compare(a.StartsAt, b.StartsAt), cmp.Compare(a.Outcome, b.Outcome))
	})
}
