package webhook

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// rowsAtOnce keeps a transaction short, since draws may wait for it.
const rowsAtOnce = 250

// Outbox is the ledger's events, seen as webhooks.
type Outbox struct {
	DB  *sqldb.DB
	Now func() time.Time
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
func (o Outbox) due(ctx context.Context, s selection, by rules.Millis) (events []tables.Event, err error) {
	query := tables.Events.Select() + " WHERE delivery = 'pending' AND endpoint = ? AND lane = ? AND due_at <= ?"
	args := []any{s.endpoint, s.lane, by}
	if len(s.except) > 0 {
		query += " AND " + s.column + " NOT IN (?" + strings.Repeat(",?", len(s.except)-1) + ")"
	}
	for _, value := range s.except {
		args = append(args, value)
	}
	err = o.DB.SelectContext(ctx, &events, query+" ORDER BY due_at LIMIT ?", append(args, s.limit)...)
	return events, err
}

// rewrite locks events, and stores those that edit changes.
func rewrite(ctx context.Context, tx *sqldb.Tx, events []tables.Event, edit func(*tables.Event)) (count int64, err error) {
	locked, err := tables.Events.Lock(ctx, tx, events...)
	if err != nil {
		return 0, err
	}
	var changed []tables.Event
	for _, event := range locked {
		edited := event
		if edit(&edited); edited != event {
			changed = append(changed, edited)
		}
	}
	return int64(len(changed)), tables.Events.Upsert(ctx, tx, changed...)
}

// record stores outcomes, of which an order has at most one. It leaves alone an
// event that has changed meanwhile, as by a replay, so it is safe to repeat.
func (o Outbox) record(ctx context.Context, endpoint string, outcomes []outcome) error {
	events, byAward := make([]tables.Event, len(outcomes)), make(map[string]*outcome, len(outcomes))
	for i := range outcomes {
		events[i], byAward[outcomes[i].before.Award] = outcomes[i].before, &outcomes[i]
	}
	return o.DB.Write(ctx, func(tx *sqldb.Tx) error {
		_, err := rewrite(ctx, tx, events, func(event *tables.Event) {
			if result := byAward[event.Award]; *event == result.before {
				*event = result.after
			}
		})
		if err == nil && slices.ContainsFunc(outcomes, func(result outcome) bool { return result.gone }) {
			_, err = tx.ExecContext(ctx, "UPDATE endpoints SET off_at = ? WHERE name = ? AND off_at = 0", rules.MillisOf(o.Now()), endpoint)
		}
		return err
	})
}

// address joins events, each of another order, to their awards. In a damaged
// ledger, one without an award gives up, or it would block its lane.
func (o Outbox) address(ctx context.Context, events []tables.Event) (letters []letter, err error) {
	var awards []tables.Award
	if err := o.DB.Read(ctx, func(tx *sqldb.Tx) (err error) {
		awards, err = tables.Awards.Find(ctx, tx, awardKeys(events)...)
		return err
	}); err != nil {
		return nil, err
	}
	found, orphans := byID(awards), []tables.Event(nil)
	for _, event := range events {
		if award, ok := found[event.Award]; ok {
			letters = append(letters, letter{event, *award})
		} else {
			orphans = append(orphans, event)
		}
	}
	return letters, o.edit(ctx, orphans, func(e *tables.Event) { e.Delivery, e.LastError = tables.GaveUp, "its award is missing" })
}

// edit rewrites events in a transaction of its own.
func (o Outbox) edit(ctx context.Context, events []tables.Event, edit func(*tables.Event)) error {
	if len(events) == 0 {
		return nil
	}
	return o.DB.Write(ctx, func(tx *sqldb.Tx) error {
		_, err := rewrite(ctx, tx, events, edit)
		return err
	})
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
