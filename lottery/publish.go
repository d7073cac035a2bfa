package lottery

import (
	"context"
	"errors"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// ErrEditedMeanwhile says that the published revision is no longer an edit's base.
var ErrEditedMeanwhile = errors.New("someone else has published this campaign meanwhile; look at their change, then apply again")

// Publish puts a revision in force for every later draw on every node. It
// refuses one that would reset a counter or break a ceiling, and says why.
func (l *Ledger) Publish(ctx context.Context, revision *config.Revision) error {
	row := tables.Publication{Campaign: revision.Campaign.ID, Revision: revision.Number, Terms: revision.Encode()}
	if revision.Number <= revision.Base {
		return errors.New("a revision must be numbered after its base")
	}
	return l.change(ctx, func(tx *sqldb.Tx) error {
		if err := l.checkEdit(ctx, tx, revision); err != nil {
			return err
		}
		row.PublishedAt = rules.MillisOf(l.now())
		return tables.Publications.Insert(ctx, tx, row)
	})
}

// CheckEdit says whether Publish would take the revision now, and changes nothing.
func (l *Ledger) CheckEdit(ctx context.Context, revision *config.Revision) error {
	return l.db.Read(ctx, func(tx *sqldb.Tx) error { return l.checkEdit(ctx, tx, revision) })
}

func (l *Ledger) checkEdit(ctx context.Context, tx *sqldb.Tx, revision *config.Revision) error {
	current, err := tables.ReadCurrentTerms(ctx, tx, revision.Campaign.ID)
	switch {
	case err != nil:
		return err
	case current == nil && revision.Base == 0:
		return nil
	case current == nil || current.Number != revision.Base:
		return ErrEditedMeanwhile
	}
	edit := rules.NewEdit(current.Campaign, revision.Campaign, l.now())
	err = sqldb.Each(ctx, tx, func(pool tables.Pool) error {
		edit.Check(pool.Pool, pool.Stock, pool.Kind, pool.Currency)
		return nil
	}, tables.Pools.Select()+" WHERE campaign = ?", revision.Campaign.ID)
	if round, moved := edit.MovedRound(); moved && err == nil {
		var tried bool
		// With Redis the misses are out of sight, so there may have been some.
		err = tx.GetContext(ctx, &tried, "SELECT redis <> '' OR EXISTS (SELECT 1 FROM tries WHERE campaign = ? AND round = ?) FROM ledger_state",
			revision.Campaign.ID, round)
		if tried {
			edit.RefuseMove()
		}
	}
	if err != nil {
		return err
	}
	return edit.Err()
}

// Published returns the number of the revision in force for each campaign.
func (l *Ledger) Published(ctx context.Context) (map[string]int64, error) {
	published := map[string]int64{}
	err := sqldb.Each(ctx, l.db, func(row tables.Publication) error {
		published[row.Campaign] = row.Revision
		return nil
	}, "SELECT campaign, MAX(revision) AS revision FROM publications GROUP BY campaign")
	return published, err
}

// publishedTerms returns the revision in force, or refuses an unknown campaign.
func publishedTerms(ctx context.Context, tx *sqldb.Tx, campaign string) (*config.Revision, error) {
	terms, err := tables.ReadCurrentTerms(ctx, tx, campaign)
	if err == nil && terms == nil {
		return nil, rules.Refuse(rules.NotFound, "there is no campaign %q", campaign)
	}
	return terms, err
}
