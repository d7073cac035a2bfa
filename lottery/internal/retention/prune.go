// Package retention deletes what the ledger no longer needs or a player has asked it to, and makes a
// restored ledger safe. It keeps every award, and every row that verify checks an award against.
package retention

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/limit"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/activity"
	"github.com/redrain/redrain/lottery/internal/nodes"
	"github.com/redrain/redrain/lottery/internal/redisstore"
	"github.com/redrain/redrain/lottery/internal/tables"
)

const (
	// rowsAtOnce keeps reads and transactions short, since draws may wait for them.
	rowsAtOnce = 250
	// restFactor leaves the database alone for three quarters of the time.
	restFactor = 3
)

var errRepublished = errors.New("a campaign was published while its misses were pruned")

// Service prunes, erases and restores. Its methods are part of lottery.Ledger.
type Service struct {
	db    *sqldb.DB
	redis *redisstore.Store // nil without Redis
	nodes *nodes.Registry
	now   func() time.Time
	walk  *walk
}

// walk is how far pruning has got in the tables that it reads whole. One that runs out
// of time goes on from there, or in a large ledger it would never reach their ends.
type walk struct {
	sync.Mutex
	player string
	misses missWalk
}

// missWalk is the search for the misses of the campaigns in due, which is empty between searches.
type missWalk struct {
	due  map[string]int64
	draw tables.DrawKey
	try  tables.TryKey
}

// NewService returns the service of a ledger.
func NewService(db *sqldb.DB, redis *redisstore.Store, nodes *nodes.Registry, now func() time.Time) Service {
	return Service{db, redis, nodes, now, &walk{}}
}

// Prune deletes what is a week old and not worth money: the misses of
// campaigns that have ended, last positions, and counts by the minute. It works
// in short transactions, beside draws and other nodes that prune.
// If ctx ends first, the next call goes on where this one stopped.
// In Redis, which prunes itself, it puts off the expiry for campaigns that were extended.
func (s *Service) Prune(ctx context.Context) error {
	s.walk.Lock()
	defer s.walk.Unlock()
	old := s.now().Add(-tables.MissRetention)
	err := errors.Join(s.prolongMisses(ctx), s.pruneMinutes(ctx))
	// The two long walks take turns, so that neither starves. Players come second, since their rows go with their last miss.
	if s.walk.player == "" {
		err = errors.Join(err, s.walk.misses.prune(ctx, s.db, old))
	}
	return errors.Join(err, prunePlayers(ctx, s.db, &s.walk.player, old))
}

// pruneMinutes goes campaign by campaign, since the table's key starts with that, and so reads no hourly count.
func (s *Service) pruneMinutes(ctx context.Context) error {
	campaigns, err := tables.CampaignIDs(ctx, s.db)
	for i := 0; err == nil && i < len(campaigns); i++ {
		err = inSteps(ctx, func() (int, error) { return activity.DeleteMinutes(ctx, s.db, campaigns[i], s.now(), rowsAtOnce) })
	}
	return err
}

// inSteps repeats step, with rests, for as long as it finds a full window of rows.
func inSteps(ctx context.Context, step func() (rows int, err error)) error {
	for {
		start := time.Now()
		if rows, err := step(); err != nil || rows < rowsAtOnce {
			return err
		}
		if err := limit.Sleep(ctx, restFactor*time.Since(start)); err != nil {
			return err
		}
	}
}

// inWindows is inSteps for a walk through a table. A step moves a key to the end of its window, and the cursor follows if it succeeds.
func inWindows[Key any](ctx context.Context, cursor *Key, step func(last *Key) (rows int, err error)) error {
	return inSteps(ctx, func() (int, error) {
		last := *cursor
		rows, err := step(&last)
		if err == nil {
			*cursor = last
		}
		return rows, err
	})
}

// prune deletes the keys and tries of misses, and the counts of days and wrong codes, in the campaigns that
// ended before a time. What misses have spent stays. No index leads from a campaign to them, so it walks all rows,
// but only when a campaign is newly due. A campaign that cannot be read is
// reported, and stops no other.
func (w *missWalk) prune(ctx context.Context, db *sqldb.DB, endedBefore time.Time) error {
	for {
		var unreadable error
		resumed := len(w.due) > 0
		if !resumed {
			if w.due, unreadable = dueCampaigns(ctx, db, endedBefore); len(w.due) == 0 {
				return unreadable
			}
		}
		err := w.pruneCampaigns(ctx, db)
		if ctx.Err() != nil {
			return errors.Join(unreadable, err)
		}
		*w = missWalk{}
		if again := errors.Is(err, errRepublished) || resumed && err == nil; !again {
			return errors.Join(unreadable, err)
		}
	}
}

func (w *missWalk) pruneCampaigns(ctx context.Context, db *sqldb.DB) error {
	due := w.due
	if err := pruneDraws(ctx, db, &w.draw, due); err != nil {
		return err
	}
	if err := prunePeriods(ctx, db, &w.try, due); err != nil {
		return err
	}
	var done []tables.Pruning
	for campaign, revision := range due {
		done = append(done, tables.Pruning{Campaign: campaign, Revision: revision})
	}
	return db.Write(ctx, func(tx *sqldb.Tx) error { return tables.Prunings.Upsert(ctx, tx, done...) })
}

func pruneDraws(ctx context.Context, db *sqldb.DB, cursor *tables.DrawKey, due map[string]int64) error {
	return inWindows(ctx, cursor, func(last *tables.DrawKey) (int, error) {
		var window, misses []tables.Draw
		err := db.SelectContext(ctx, &window, tables.Draws.Select()+" WHERE player >= ? AND (player > ? OR draw_key > ?) ORDER BY player, draw_key LIMIT ?",
			last.Player, last.Player, last.Key, rowsAtOnce)
		for _, draw := range window {
			if *last = draw.DrawKey; !draw.Won && due[draw.Campaign] != 0 {
				misses = append(misses, draw)
			}
		}
		if err == nil && len(misses) > 0 {
			err = db.ForShortWrites().Write(ctx, func(tx *sqldb.Tx) error { return deleteIfDue(ctx, tx, misses, due) })
		}
		return len(window), err
	})
}

// prunePeriods deletes the rows of tries that count a day's rolls or an hour's wrong codes.
func prunePeriods(ctx context.Context, db *sqldb.DB, cursor *tables.TryKey, due map[string]int64) error {
	return inWindows(ctx, cursor, func(last *tables.TryKey) (int, error) {
		var window, counts []tables.Try
		err := db.SelectContext(ctx, &window, tables.Tries.Select()+` WHERE player >= ? AND (player > ? OR (campaign, round, task, poi) > (?, ?, ?, ?))
			ORDER BY player, campaign, round, task, poi LIMIT ?`, last.Player, last.Player, last.Campaign, last.Round, last.Task, last.POI, rowsAtOnce)
		for _, try := range window {
			if *last = try.TryKey; try.Task == "" && due[try.Campaign] != 0 {
				counts = append(counts, try)
			}
		}
		if err == nil && len(counts) > 0 {
			err = db.ForShortWrites().Write(ctx, func(tx *sqldb.Tx) error {
				if err := beginIfDue(ctx, tx, due); err != nil {
					return err
				}
				return tables.Tries.Delete(ctx, tx, counts...)
			})
		}
		return len(window), err
	})
}

const selectUnpruned = `SELECT campaign FROM publications p LEFT JOIN prunings done USING (campaign)
	GROUP BY campaign HAVING MAX(p.revision) > COALESCE(MAX(done.revision), 0)`

// dueCampaigns returns the revision under which each has ended, also beside an error.
func dueCampaigns(ctx context.Context, db *sqldb.DB, endedBefore time.Time) (map[string]int64, error) {
	due := map[string]int64{}
	return due, db.Read(ctx, func(tx *sqldb.Tx) error {
		var unpruned []string
		err := tx.SelectContext(ctx, &unpruned, selectUnpruned)
		if err != nil {
			return err
		}
		var unreadable error
		for _, campaign := range unpruned {
			revision, err := tables.CurrentRevision(ctx, tx, campaign)
			if err != nil {
				unreadable = errors.Join(unreadable, fmt.Errorf("prune campaign %q: %w", campaign, err))
			} else if revision.Campaign.End.Before(endedBefore) {
				due[campaign] = revision.Number
			}
		}
		return unreadable
	})
}

// beginIfDue shares the config lock, so that no campaign is extended meanwhile. All who
// prune take the same stripe, and so never count one miss twice.
// It notes that pruning has begun, so that verify does not look for what is deleted.
func beginIfDue(ctx context.Context, tx *sqldb.Tx, due map[string]int64) error {
	if err := tables.ShareConfigLock(ctx, tx); err != nil {
		return err
	}
	published, err := tables.Published(ctx, tx)
	if err != nil {
		return err
	}
	var begun []tables.Pruning
	for campaign, revision := range due {
		if newest, ok := published[campaign]; ok && newest != revision {
			return errRepublished
		}
		begun = append(begun, tables.Pruning{Campaign: campaign})
	}
	return tables.Prunings.Upsert(ctx, tx, begun...)
}

func deleteIfDue(ctx context.Context, tx *sqldb.Tx, misses []tables.Draw, due map[string]int64) error {
	if err := beginIfDue(ctx, tx, due); err != nil {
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

func deleteMisses(ctx context.Context, tx *sqldb.Tx, misses []tables.Draw) error {
	missed := map[tables.TryKey]int64{}
	for _, d := range misses {
		missed[tables.TryKey{Player: d.Player, Campaign: d.Campaign, Round: d.Round, Task: d.Task, POI: d.POI}]++
	}
	if err := returnTries(ctx, tx, missed); err != nil {
		return err
	}
	return tables.Draws.Delete(ctx, tx, misses...)
}

// returnTries is for misses that are being deleted, so that what stays counts exactly the wins.
// Their points keep the count, for the results.
func returnTries(ctx context.Context, tx *sqldb.Tx, missed map[tables.TryKey]int64) error {
	wanted := make([]tables.Try, 0, len(missed))
	for key := range missed {
		wanted = append(wanted, tables.Try{TryKey: key})
	}
	tries, err := tables.Tries.Find(ctx, tx, wanted...)
	if err != nil {
		return err
	}
	var unused, ofWins []tables.Try
	deleted := activity.ByPoint{}
	for _, try := range tries {
		rolls := activity.Rolls{Draws: missed[try.TryKey]}
		if try.Used -= rolls.Draws; try.Used > 0 {
			ofWins = append(ofWins, try)
		} else {
			unused, rolls.Visits = append(unused, try), 1
		}
		deleted.Add(tables.PointKey{Campaign: try.Campaign, Task: try.Task, POI: try.POI}, rolls)
	}
	if err := deleted.Save(ctx, tx); err != nil {
		return err
	}
	if err := tables.Tries.Delete(ctx, tx, unused...); err != nil {
		return err
	}
	return tables.Tries.Upsert(ctx, tx, ofWins...)
}

// prolongMisses is for the campaigns that end later than one of their earlier revisions did.
// It decodes no revision of one whose misses are pruned.
func (s *Service) prolongMisses(ctx context.Context) error {
	if s.redis == nil {
		return nil
	}
	earliest, last, movedBy := map[string]time.Time{}, map[string]time.Time{}, map[string]int64{}
	var unreadable error
	err := sqldb.Each(ctx, s.db, func(row tables.Publication) error {
		revision, err := config.DecodeRevision(row.Terms)
		if err != nil {
			unreadable = errors.Join(unreadable, fmt.Errorf("read revision %d of campaign %q: %w", row.Revision, row.Campaign, err))
			return nil
		}
		end := revision.Campaign.End
		if first, ok := earliest[row.Campaign]; !ok || end.Before(first) {
			earliest[row.Campaign] = end
		}
		if !end.Equal(last[row.Campaign]) {
			last[row.Campaign], movedBy[row.Campaign] = end, row.Revision
		}
		return nil
	}, tables.Publications.Select()+" WHERE campaign IN ("+selectUnpruned+") ORDER BY campaign, revision")
	for campaign, end := range last {
		if keep := end.Sub(s.now()) + tables.MissRetention; err == nil && keep > time.Second && end.After(earliest[campaign]) {
			err = s.redis.Prolong(ctx, campaign, movedBy[campaign], keep)
		}
	}
	return errors.Join(err, unreadable)
}
