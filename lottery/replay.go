package lottery

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

func (b *batch) readReplayedAwards(ctx context.Context, tx *sqldb.Tx) error {
	var wanted []Award
	for _, draw := range b.draws.rows {
		if draw.Won {
			wanted = append(wanted, Award{ID: draw.ID})
		}
	}
	found, err := tables.Awards.Find(ctx, tx, wanted...)
	for _, award := range found {
		b.awards[award.ID] = new(award.AsWon())
	}
	return err
}

// replay repeats a key's first answer. The position may differ, since a phone
// that tries again has a fresh fix.
func (b *batch) replay(r *Request, first tables.Draw) (Result, error) {
	if first.Campaign != r.Campaign || first.Task != r.Task || first.POI != r.POI {
		return Result{}, rules.Refuse(rules.KeyReused, "this key was used at point %q of task %q in campaign %q; make a new key for each draw",
			first.POI, first.Task, first.Campaign)
	}
	award := b.awards[first.ID]
	if first.Won && award == nil {
		return Result{}, missingAward(first.ID)
	}
	return Result{ID: first.ID, Award: award}, nil
}

func missingAward(id string) error {
	return fmt.Errorf("award %s is missing from the ledger; run `redrain verify`", id)
}

// FindDraw returns the answer that a player's key already has, with the award as
// it stands now. It never rolls. A draw that is still being committed is not found.
func (l *Ledger) FindDraw(ctx context.Context, player, key string) (result Result, found bool, err error) {
	draw, err := l.readDraw(ctx, tables.DrawKey{Player: player, Key: key})
	if err != nil || draw.ID == "" {
		return Result{}, false, err
	}
	if !draw.Won {
		return Result{ID: draw.ID}, true, nil
	}
	award, err := l.Award(ctx, player, draw.ID)
	if _, refused := errors.AsType[*Refusal](err); refused { // which would read as a definite no
		err = missingAward(draw.ID)
	}
	if err != nil {
		return Result{}, false, err
	}
	return Result{ID: draw.ID, Award: &award}, true, nil
}

// readDraw returns a draw without an id if the key has none. Redis holds only misses, which a win outranks.
func (l *Ledger) readDraw(ctx context.Context, key tables.DrawKey) (draw tables.Draw, err error) {
	err = l.db.GetContext(ctx, &draw, tables.Draws.Select()+" WHERE player = ? AND draw_key = ?", key.Player, key.Key)
	if !errors.Is(err, sql.ErrNoRows) {
		return draw, err
	}
	if l.bulk == nil {
		return tables.Draw{}, nil
	}
	inRedis, err := l.bulk.Read(ctx, []tables.DrawKey{key}, nil)
	if err != nil {
		return tables.Draw{}, err
	}
	if miss := inRedis.Misses[key]; miss.ID != "" {
		return miss, nil
	}
	return tables.Draw{}, inRedis.Faults[key.Player]
}
