package forget

import (
	"context"
	"slices"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// Apply erases the player in the transaction that made the plan, while no draw runs.
func Apply(ctx context.Context, tx *sqldb.Tx, e *Erasure) error {
	for _, step := range []func(context.Context, *sqldb.Tx) error{e.dropMisses, e.moveWins, e.moveAwards, e.redactEvents, e.redactBills, e.redactHolds} {
		if err := step(ctx, tx); err != nil {
			return err
		}
	}
	return tables.Players.Delete(ctx, tx, tables.Player{Player: e.player})
}

func (e *Erasure) dropMisses(ctx context.Context, tx *sqldb.Tx) error {
	var misses []tables.Draw
	if err := tx.SelectContext(ctx, &misses, tables.Draws.Select()+" WHERE player = ? AND NOT won", e.player); err != nil {
		return err
	}
	return deleteMisses(ctx, tx, misses)
}

// moveWins also replaces their keys, which the player's app chose.
func (e *Erasure) moveWins(ctx context.Context, tx *sqldb.Tx) error {
	if err := move(ctx, tx, tables.Draws, e.player, func(d *tables.Draw) { d.Player, d.Key = e.Alias, d.ID }); err != nil {
		return err
	}
	if err := move(ctx, tx, tables.Tries, e.player, func(t *tables.Try) { t.Player = e.Alias }); err != nil {
		return err
	}
	return move(ctx, tx, tables.Standings, e.player, func(s *tables.Standing) { s.Player = e.Alias })
}

// move gives a player's rows other keys.
func move[Row any](ctx context.Context, tx *sqldb.Tx, table *sqldb.Table[Row], player string, rekey func(*Row)) error {
	var rows []Row
	if err := tx.SelectContext(ctx, &rows, table.Select()+" WHERE player = ?", player); err != nil {
		return err
	}
	if err := table.Delete(ctx, tx, rows...); err != nil {
		return err
	}
	for i := range rows {
		rekey(&rows[i])
	}
	return table.Insert(ctx, tx, rows...)
}

func (e *Erasure) moveAwards(ctx context.Context, tx *sqldb.Tx) error {
	awards := slices.Clone(e.Awards)
	for i := range awards {
		awards[i].Player, awards[i].OpenID = e.Alias, ""
	}
	return tables.Awards.Upsert(ctx, tx, awards...)
}

func (e *Erasure) redactEvents(ctx context.Context, tx *sqldb.Tx) error {
	var events []tables.Event
	for _, award := range e.Awards {
		events = append(events, tables.Event{Award: award.ID})
	}
	return rewrite(ctx, tx, tables.Events, events, func(event *tables.Event) {
		event.Detail, event.LastError = e.Redact(event.Detail), e.Redact(event.LastError)
	})
}

// redactBills drops their requests, which hold the openid. All are closed, so none is sent again.
func (e *Erasure) redactBills(ctx context.Context, tx *sqldb.Tx) error {
	var bills []tables.Bill
	for _, award := range e.Awards {
		bills = append(bills, tables.Bill{Award: award.ID})
	}
	return rewrite(ctx, tx, tables.Bills, bills, func(b *tables.Bill) {
		b.Body, b.FailReason, b.CancelReason, b.LastError = "", e.Redact(b.FailReason), e.Redact(b.CancelReason), e.Redact(b.LastError)
		b.AcknowledgedReason = e.Redact(b.AcknowledgedReason)
	})
}

func (e *Erasure) redactHolds(ctx context.Context, tx *sqldb.Tx) error {
	var holds []tables.Hold
	if err := tx.SelectContext(ctx, &holds, tables.Holds.Select()); err != nil {
		return err
	}
	return rewrite(ctx, tx, tables.Holds, holds, func(hold *tables.Hold) { hold.Reason = e.Redact(hold.Reason) })
}

// rewrite edits, under their locks, the rows whose keys start as the examples' do.
func rewrite[Row comparable](ctx context.Context, tx *sqldb.Tx, table *sqldb.Table[Row], examples []Row, edit func(*Row)) error {
	rows, err := table.Lookup(ctx, tx, 1, examples...)
	if err != nil {
		return err
	}
	if rows, err = table.Lock(ctx, tx, rows...); err != nil {
		return err
	}
	var changed []Row
	for _, row := range rows {
		edited := row
		if edit(&edited); edited != row {
			changed = append(changed, edited)
		}
	}
	return table.Upsert(ctx, tx, changed...)
}
