package retention

import (
	"context"
	"slices"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// prunePlayers forgets where players were last seen, if that was before a time,
// and deletes the rows of those of whom nothing else is left. Blocks stay.
func prunePlayers(ctx context.Context, db *sqldb.DB, cursor *string, before time.Time) error {
	err := inWindows(ctx, cursor, func(last *string) (int, error) {
		window, err := tables.Select[tables.Player](ctx, db, tables.Players.Select()+" WHERE player > ? ORDER BY player LIMIT ?", *last, rowsAtOnce)
		if err != nil || len(window) == 0 {
			return 0, err
		}
		*last = window[len(window)-1].Player
		cleared, idle, err := sortPlayers(ctx, db, window, before)
		if old := slices.Concat(cleared, idle); err == nil && len(old) > 0 {
			err = db.ForShortWrites().Write(ctx, func(tx *sqldb.Tx) error { return deletePositions(ctx, tx, old, before) })
		}
		return len(window), err
	})
	if ctx.Err() == nil {
		*cursor = ""
	}
	return err
}

// deletePositions looks again under the lock, since a player may have come back.
func deletePositions(ctx context.Context, tx *sqldb.Tx, old []tables.Player, before time.Time) error {
	locked, err := tables.Players.Lock(ctx, tx, old...)
	if err != nil {
		return err
	}
	cleared, idle, err := sortPlayers(ctx, tx, locked, before)
	if err != nil {
		return err
	}
	if err := tables.Players.Upsert(ctx, tx, cleared...); err != nil {
		return err
	}
	return tables.Players.Delete(ctx, tx, idle...)
}

// sortPlayers returns the rows that only lose their position, without it, and those that go.
//
// The row of one who has draws or tries must stay: a batch that finds none looks no further.
func sortPlayers(ctx context.Context, q sqlx.QueryerContext, rows []tables.Player, before time.Time) (cleared, idle []tables.Player, _ error) {
	rows = slices.DeleteFunc(slices.Clone(rows), func(p tables.Player) bool { return p.SeenAt >= rules.MillisOf(before) })
	known, err := withHistory(ctx, q, rows)
	for _, p := range rows {
		if p.BlockedAt == 0 && !slices.Contains(known, p.Player) {
			idle = append(idle, p)
		} else if p.SeenAt != 0 {
			cleared = append(cleared, tables.Player{Player: p.Player, BlockedAt: p.BlockedAt, Version: p.Version})
		}
	}
	return cleared, idle, err
}

// withHistory picks the players who have draws or tries.
func withHistory(ctx context.Context, q sqlx.QueryerContext, rows []tables.Player) ([]string, error) {
	if len(rows) == 0 {
		return nil, nil
	}
	players := make([]string, len(rows))
	for i, row := range rows {
		players[i] = row.Player
	}
	query, args, err := sqlx.In(`SELECT player FROM players p WHERE player IN (?)
		AND (EXISTS (SELECT 1 FROM draws d WHERE d.player = p.player) OR EXISTS (SELECT 1 FROM tries t WHERE t.player = p.player))`, players)
	if err != nil {
		return nil, err
	}
	return tables.Select[string](ctx, q, query, args...)
}
