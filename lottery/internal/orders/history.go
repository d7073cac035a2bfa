package orders

import (
	"context"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// History returns an order's events, oldest first.
func History(ctx context.Context, tx *sqldb.Tx, id string) ([]tables.Event, error) {
	var events []tables.Event
	err := tx.SelectContext(ctx, &events, tables.Events.Select()+" WHERE award = ? ORDER BY seq", id)
	return events, err
}

func lastSeqs(ctx context.Context, tx *sqldb.Tx, awards []*tables.Award) (map[string]int64, error) {
	wanted := make([]tables.Event, len(awards))
	for i, award := range awards {
		wanted[i].Award = award.ID
	}
	events, err := tables.Events.Lookup(ctx, tx, 1, wanted...)
	last := make(map[string]int64, len(awards))
	for _, event := range events {
		last[event.Award] = max(last[event.Award], event.Seq)
	}
	return last, err
}
