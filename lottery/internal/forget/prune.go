// Package forget deletes what the ledger no longer needs, and what a player has
// asked it to. It leaves every award, and all that verify holds an award against.
package forget

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/tables"
)

const (
	// rowsAtOnce keeps reads and transactions short, since draws may wait for them.
	rowsAtOnce = 250
	// restFactor leaves the database alone for three quarters of the time.
	restFactor = 3
)

var errRepublished = errors.New("a campaign was published while its misses were pruned")

// inSteps repeats step, with rests, for as long as it finds a full window of rows.
func inSteps(ctx context.Context, step func() (rows int, err error)) error {
	for {
		start := time.Now()
		if rows, err := step(); err != nil || rows < rowsAtOnce {
			return err
		}
		select {
		case <-time.After(restFactor * time.Since(start)):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Misses deletes the keys and tries of misses in the campaigns that ended
// before a time. No index leads from a campaign to them, so it walks all draws,
// but only when a campaign is newly due. A campaign that cannot be read is
// reported, and stops no other.
func Misses(ctx context.Context, db *sqldb.DB, endedBefore time.Time) error {
	due, unreadable := dueCampaigns(ctx, db, endedBefore)
	if len(due) == 0 {
		return unreadable
	}
	err := missesOf(ctx, db, due)
	if errors.Is(err, errRepublished) {
		return Misses(ctx, db, endedBefore)
	}
	return errors.Join(unreadable, err)
}

func missesOf(ctx context.Context, db *sqldb.DB, due map[string]int64) error {
	var last tables.DrawKey
	err := inSteps(ctx, func() (int, error) {
		var window, misses []tables.Draw
		err := db.SelectContext(ctx, &window, tables.Draws.Select()+" WHERE player >= ? AND (player > ? OR draw_key > ?) ORDER BY player, draw_key LIMIT ?",
			last.Player, last.Player, last.Key, rowsAtOnce)
		for _, draw := range window {
			if last = draw.DrawKey; !draw.Won && due[draw.Campaign] != 0 {
				misses = append(misses, draw)
			}
		}
		if err == nil && len(misses) > 0 {
			err = db.Write(ctx, func(tx *sqldb.Tx) error { return deleteIfDue(ctx, tx, misses, due) })
		}
		return len(window), err
	})
	if err != nil {
		return err
	}
	var done []tables.Pruning
	for campaign, revision := range due {
		done = append(done, tables.Pruning{Campaign: campaign, Revision: revision})
	}
	return db.Write(ctx, func(tx *sqldb.Tx) error { return tables.Prunings.Upsert(ctx, tx, done...) })
}

// dueCampaigns returns the revision under which each has ended, also beside an error.
func dueCampaigns(ctx context.Context, db *sqldb.DB, endedBefore time.Time) (map[string]int64, error) {
	due := map[string]int64{}
	return due, db.Read(ctx, func(tx *sqldb.Tx) error {
		var unpruned []string
		err := tx.SelectContext(ctx, &unpruned, `SELECT campaign FROM publications p LEFT JOIN prunings done USING (campaign)
			GROUP BY campaign HAVING MAX(p.revision) > COALESCE(MAX(done.revision), 0)`)
		if err != nil {
			return err
		}
		var unreadable error
		for _, campaign := range unpruned {
			terms, err := tables.ReadCurrentTerms(ctx, tx, campaign)
			if err != nil {
				unreadable = errors.Join(unreadable, fmt.Errorf("prune campaign %q: %w", campaign, err))
			} else if terms.Campaign.End.Before(endedBefore) {
				due[campaign] = terms.Number
			}
		}
		return unreadable
	})
}

// deleteIfDue holds a gate, so that no campaign is extended meanwhile. All who
// prune take the same, and so never count one miss twice.
func deleteIfDue(ctx context.Context, tx *sqldb.Tx, misses []tables.Draw, due map[string]int64) error {
	if _, err := tables.Gates.Lock(ctx, tx, tables.Gate{}); err != nil {
		return err
	}
	err := sqldb.Each(ctx, tx, func(newest tables.Publication) error {
		if revision, ok := due[newest.Campaign]; ok && revision != newest.Revision {
			return errRepublished
		}
		return nil
	}, "SELECT campaign, MAX(revision) AS revision FROM publications GROUP BY campaign")
	if err != nil {
		return err
	}
	found, err := tables.Draws.Find(ctx, tx, misses...)
	if err != nil {
		return err
	}
	// A key that was erased or pruned meanwhile may have been used anew.
	found = slices.DeleteFunc(found, func(draw tables.Draw) bool { return !slices.Contains(misses, draw) })
	return deleteMisses(ctx, tx, found)
}
