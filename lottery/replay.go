package lottery

import (
	"context"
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
		return Result{}, fmt.Errorf("award %s is missing from the ledger; run `redrain verify`", first.ID)
	}
	return Result{ID: first.ID, Award: award}, nil
}
