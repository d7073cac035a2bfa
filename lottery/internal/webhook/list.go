package webhook

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

const (
	defaultPage = 100
	maxPage     = 10_000
)

// Filter selects a page of events. An empty field selects all.
type Filter struct {
	Delivery, Endpoint, Campaign string
	// Before is the id of the last event of the previous page.
	Before string
	Limit  int
}

// List returns a page of events, the newest award's first.
func (o Outbox) List(ctx context.Context, f Filter) (events []tables.Event, err error) {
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
	err = o.DB.SelectContext(ctx, &events, query+" ORDER BY award DESC, seq DESC LIMIT ?", append(args, cmp.Or(f.Limit, defaultPage))...)
	return events, err
}

// check returns the key that the page comes before.
func (f Filter) check() (key tables.Event, err error) {
	const afterAllIDs = "~"
	switch {
	case !slices.Contains([]tables.Delivery{"", tables.Pending, tables.Delivered, tables.GaveUp, tables.Unsent}, tables.Delivery(f.Delivery)):
		return key, rules.Refuse(rules.Invalid, "a delivery is pending, delivered, gave_up or unsent, not %.40q", f.Delivery)
	case f.Limit < 0 || f.Limit > maxPage:
		return key, rules.Refuse(rules.Invalid, "the limit must be 1 to %d, not %d", maxPage, f.Limit)
	case f.Before == "":
		return tables.Event{Award: afterAllIDs}, nil
	}
	return parseID(f.Before)
}

// parseID returns the key and the time of the event with an id.
func parseID(id string) (key tables.Event, _ error) {
	_, err := fmt.Sscanf(strings.ReplaceAll(id, "_", " "), "evt %s %d %d", &key.Award, &key.Seq, &key.HappenedAt)
	if err != nil || !namePattern.MatchString(key.Award) || key.ID() != id {
		return key, rules.Refuse(rules.Invalid, "%.60q is no event's id; copy one from `redrain webhooks list` or `orders show`", id)
	}
	return key, nil
}
