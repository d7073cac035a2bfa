package lottery

import (
	"context"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// Pause stops a task, or with "" for a task its whole campaign. No draw that
// starts after it returns gets through, on any node. Only Resume lifts it.
func (l *Ledger) Pause(ctx context.Context, campaign, task string) (changed bool, err error) {
	pause := tables.Pause{Campaign: campaign, Task: task, PausedAt: rules.MillisOf(l.now())}
	err = l.change(ctx, func(tx *sqldb.Tx) error {
		found, err := tables.Pauses.Find(ctx, tx, pause)
		if changed = len(found) == 0; err != nil || !changed {
			return err
		}
		if err := checkTarget(ctx, tx, campaign, task); err != nil {
			return err
		}
		return tables.Pauses.Insert(ctx, tx, pause)
	})
	return changed, err
}

// Resume lifts one pause. A campaign's and its tasks' are apart: resuming the
// campaign leaves a paused task paused.
func (l *Ledger) Resume(ctx context.Context, campaign, task string) (changed bool, err error) {
	err = l.change(ctx, func(tx *sqldb.Tx) error {
		result, err := tx.ExecContext(ctx, "DELETE FROM pauses WHERE campaign = ? AND task = ?", campaign, task)
		if err != nil {
			return err
		}
		lifted, err := result.RowsAffected()
		if changed = lifted > 0; err != nil || changed {
			return err
		}
		return checkTarget(ctx, tx, campaign, task)
	})
	return changed, err
}

// Paused lists a campaign's paused tasks in order, with "" for the campaign itself.
func (l *Ledger) Paused(ctx context.Context, campaign string) ([]string, error) {
	tasks := []string{}
	err := l.db.SelectContext(ctx, &tasks, "SELECT task FROM pauses WHERE campaign = ? ORDER BY task", campaign)
	return tasks, err
}

// checkTarget keeps a mistyped id from looking like a campaign that has stopped.
func checkTarget(ctx context.Context, tx *sqldb.Tx, campaign, task string) error {
	terms, err := publishedTerms(ctx, tx, campaign)
	if err != nil {
		return err
	}
	if _, ok := terms.Campaign.Task(task); task != "" && !ok {
		return rules.Refuse(rules.NotFound, "campaign %q has no task %q", campaign, task)
	}
	return nil
}
