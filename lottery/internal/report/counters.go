package report

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/redisstore"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// lately covers a collector's interval, the age of the copy in Redis and a slow commit.
// Under pressure the interval is five seconds.
const lately, latelyUnderPressure = 3 * time.Second, 7 * time.Second

// readingKeptFor frees the readings of campaigns that have ended.
const readingKeptFor = time.Minute

// Counters say how far a campaign has got. What is absent is zero.
type Counters struct {
	Issued map[config.Pool]int64
	// CodesLeft counts unused imported codes, by prize.
	CodesLeft map[string]int64
	// Paused holds tasks, and "" for the whole campaign.
	Paused map[string]bool
	// PausedPoints holds, by task, the POIs that have a pause of their own.
	PausedPoints map[string]map[string]bool
}

// Counters reads the pools that can be drawn from in one round, by its key.
// With Redis they are up to half a second old, and all nodes share one reading.
// The answer is shared, and must not be changed.
//
// A caller who comes every second costs only the pools that have issued lately.
func (s *Service) Counters(ctx context.Context, campaign string, round int64) (_ Counters, err error) {
	var next reading
	last, whole := s.readings.get(campaign, round)
	if whole {
		name, window := "news", lately
		if time.Since(last.keptAt) > lately/2 {
			name, window = "older-news", latelyUnderPressure
		}
		if next, err = s.shareCounters(ctx, name, campaign, round, rules.MillisOf(s.now().Add(-window))); err != nil {
			return Counters{}, err
		}
		next.Issued, whole = last.updatedBy(next)
	}
	if !whole {
		if next, err = s.shareCounters(ctx, "counters", campaign, round, 0); err != nil {
			return Counters{}, err
		}
	}
	s.readings.put(campaign, round, next)
	return next.Counters, nil
}

func (s *Service) shareCounters(ctx context.Context, name, campaign string, round int64, since rules.Millis) (reading, error) {
	read := func() (reading, error) { return s.readCounters(ctx, campaign, round, since) }
	if s.redis == nil {
		return read()
	}
	return redisstore.Shared(ctx, s.redis, fmt.Sprint(name, ":", campaign, ":", round), read)
}

func (s *Service) readCounters(ctx context.Context, campaign string, round int64, since rules.Millis) (reading, error) {
	r := reading{Counters: Counters{Issued: map[config.Pool]int64{}, CodesLeft: map[string]int64{}, Paused: map[string]bool{}}}
	err := s.db.Read(ctx, func(tx *sqldb.Tx) error {
		if err := r.readIssued(ctx, tx, campaign, round, since); err != nil {
			return err
		}
		err := tables.Each(ctx, tx, func(counter tables.PrizeCounter) { r.CodesLeft[counter.Prize] = counter.CodesLeft() },
			tables.PrizeCounters.Select()+" WHERE campaign = ?", campaign)
		if err != nil {
			return err
		}
		return tables.Each(ctx, tx, r.notePause, `SELECT task, '' AS poi FROM pauses WHERE campaign = ?
			UNION ALL SELECT task, poi FROM point_settings WHERE campaign = ? AND paused_at > 0`, campaign, campaign)
	})
	return r, err
}

// notePause takes a point without a POI for all of its task.
func (r *reading) notePause(point tables.PointKey) {
	if point.POI == "" {
		r.Paused[point.Task] = true
		return
	}
	if r.PausedPoints == nil {
		r.PausedPoints = map[string]map[string]bool{}
	}
	if r.PausedPoints[point.Task] == nil {
		r.PausedPoints[point.Task] = map[string]bool{}
	}
	r.PausedPoints[point.Task][point.POI] = true
}

// readIssued leaves out the pools that have not issued since a time.
func (r *reading) readIssued(ctx context.Context, tx *sqldb.Tx, campaign string, round int64, since rules.Millis) error {
	const pools = " FROM pools WHERE campaign = ? AND round IN (0, ?)"
	var latest rules.Millis
	var count int
	err := tx.QueryRowContext(ctx, "SELECT COUNT(*), COALESCE(SUM(issued), 0), COALESCE(MAX(issued_at), 0)"+pools, campaign, round).Scan(&count, &r.Total, &latest)
	if err != nil || latest < since {
		return err
	}
	if since == 0 {
		r.Issued = make(map[config.Pool]int64, count)
	}
	// There may be a pool for each of 100,000 places, so this scans without reflection.
	rows, err := tx.QueryxContext(ctx, "SELECT round, task, district, prize, issued"+pools+" AND issued_at >= ?", campaign, round, since)
	if err != nil {
		return err
	}
	defer rows.Close()
	var pool config.Pool
	var issued int64
	for rows.Next() {
		if err := rows.Scan(&pool.Round, &pool.Task, &pool.District, &pool.Prize, &issued); err != nil {
			return err
		}
		r.Issued[pool] = issued
	}
	return rows.Err()
}

// reading is one snapshot of a round's counters, and what Redis keeps a copy of. Its Issued may leave pools out.
type reading struct {
	Counters
	// Total is what all pools have issued, those left out too.
	Total int64
}

// lastReadings keeps the last whole reading of each campaign.
type lastReadings struct {
	sync.Mutex
	byCampaign map[string]roundReading
}

type roundReading struct {
	round  int64
	keptAt time.Time
	reading
}

// updatedBy applies recent changes to a whole reading. Counters only grow, so a change that
// they leave out would show in the total: no clock needs to be trusted.
func (r reading) updatedBy(changes reading) (issued map[config.Pool]int64, whole bool) {
	var covered int64
	for _, count := range changes.Issued {
		covered += count
	}
	if covered == changes.Total { // every pool has issued lately, so there is nothing to merge
		return changes.Issued, true
	}
	total, changed := r.Total, false
	for pool, count := range changes.Issued {
		growth := count - r.Issued[pool]
		total, changed = total+growth, changed || growth != 0
	}
	if total != changes.Total || !changed {
		return r.Issued, total == changes.Total
	}
	issued = maps.Clone(r.Issued)
	maps.Copy(issued, changes.Issued)
	return issued, true
}

func (r *lastReadings) get(campaign string, round int64) (roundReading, bool) {
	r.Lock()
	defer r.Unlock()
	last, ok := r.byCampaign[campaign]
	return last, ok && last.round == round
}

func (r *lastReadings) put(campaign string, round int64, whole reading) {
	r.Lock()
	defer r.Unlock()
	if r.byCampaign == nil {
		r.byCampaign = map[string]roundReading{}
	}
	now := time.Now()
	maps.DeleteFunc(r.byCampaign, func(_ string, old roundReading) bool { return now.Sub(old.keptAt) > readingKeptFor })
	r.byCampaign[campaign] = roundReading{round, now, whole}
}
