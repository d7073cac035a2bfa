package forget

import (
	"context"
	"slices"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// Positions forgets where players were last seen, if that was before a time. Blocks stay.
func Positions(ctx context.Context, db *sqldb.DB, seenBefore time.Time) error {
	keep := func(p tables.Player) bool { return p.SeenAt == 0 || p.SeenAt >= rules.MillisOf(seenBefore) }
	var last string
	return inSteps(ctx, func() (int, error) {
		var window []tables.Player
		err := db.SelectContext(ctx, &window, tables.Players.Select()+" WHERE player > ? ORDER BY player LIMIT ?", last, rowsAtOnce)
		rows := len(window)
		if err != nil || rows == 0 {
			return 0, err
		}
		last = window[rows-1].Player
		if old := slices.DeleteFunc(window, keep); len(old) > 0 {
			err = db.Write(ctx, func(tx *sqldb.Tx) error { return deletePositions(ctx, tx, old, keep) })
		}
		return rows, err
	})
}

// deletePositions looks again under the lock, since a player may have come back.
func deletePositions(ctx context.Context, tx *sqldb.Tx, old []tables.Player, keep func(tables.Player) bool) error {
	locked, err := tables.Players.Lock(ctx, tx, old...)
	if err != nil {
		return err
	}
	var blocked, others []tables.Player
	for _, p := range slices.DeleteFunc(locked, keep) {
		if p.Sighting = (rules.Sighting{}); p.BlockedAt != 0 {
			blocked = append(blocked, p)
		} else {
			others = append(others, p)
		}
	}
	if err := tables.Players.Upsert(ctx, tx, blocked...); err != nil {
		return err
	}
	return tables.Players.Delete(ctx, tx, others...)
}
