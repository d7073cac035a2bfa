package poi

import (
	"context"
	"fmt"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/poi/internal/chunk"
)

type censusRow struct {
	Version           int64  `db:"version,key"`
	District          string `db:"district,key"`
	DistrictsRevision int64  `db:"districts_revision"`
	Points            int64  `db:"points"`
}

// Census counts the points of a set in each district, and under "" those in
// none. The answer is kept until the set or any boundary changes.
func (s *Store) Census(ctx context.Context, set string) (map[string]int64, error) {
	version, err := s.versionOf(ctx, set)
	if err != nil {
		return nil, err
	}
	counts, err := s.keptCensus(ctx, version)
	if err == nil && len(counts) == 0 { // no set is empty
		counts, err = s.takeCensus(ctx, version)
	}
	if err != nil {
		return nil, fmt.Errorf("count the points of set %q: %w", set, err)
	}
	return counts, nil
}

func (s *Store) keptCensus(ctx context.Context, version int64) (map[string]int64, error) {
	counts := map[string]int64{}
	return counts, sqldb.Each(ctx, s.db, func(row censusRow) error {
		counts[row.District] = row.Points
		return nil
	}, `SELECT district, points FROM poi_census
		WHERE version = ? AND districts_revision = (SELECT districts_revision FROM poi_state WHERE id = 1)`, version)
}

func (s *Store) takeCensus(ctx context.Context, version int64) (map[string]int64, error) {
	c, err := s.newCensus(ctx, version)
	if err != nil {
		return nil, err
	}
	err = s.scan(ctx, version, func(r chunk.Record) error {
		c.count(r)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return c.counts(), s.keepCensus(ctx, c)
}

// keepCensus holds the version's row, so that two censuses do not mix and none
// is left behind by a sweep.
func (s *Store) keepCensus(ctx context.Context, c *census) error {
	return s.db.Write(ctx, func(tx *sqldb.Tx) error {
		live, err := affected(ctx, tx, "UPDATE poi_versions SET stage = stage WHERE version = ? AND stage = ?", c.version, stageLive)
		if err != nil || !live {
			return err
		}
		if _, err := tx.ExecContext(ctx, "DELETE FROM poi_census WHERE version = ?", c.version); err != nil {
			return err
		}
		return c.insert(ctx, tx)
	})
}

// census counts the points of a version under one revision of the boundaries.
type census struct {
	*resolver
	version    int64
	inBoundary []int64
	elsewhere  map[string]*int64 // by the file's own column
}

func (s *Store) newCensus(ctx context.Context, version int64) (*census, error) {
	districts, err := s.newResolver(ctx)
	if err != nil {
		return nil, err
	}
	return &census{districts, version, make([]int64, len(districts.ids)), map[string]*int64{}}, nil
}

func (c *census) count(r chunk.Record) {
	if i, ok := c.shapes.Locate(r.Point()); ok {
		c.inBoundary[i]++
	} else if points := c.elsewhere[string(r.District)]; points != nil {
		*points++
	} else {
		c.elsewhere[string(r.District)] = new(int64(1))
	}
}

func (c *census) counts() map[string]int64 {
	counts := map[string]int64{}
	for district, points := range c.elsewhere {
		counts[district] = *points
	}
	for i, points := range c.inBoundary {
		if points > 0 {
			counts[string(c.ids[i])] += points
		}
	}
	return counts
}

func (c *census) insert(ctx context.Context, tx *sqldb.Tx) error {
	var rows []censusRow
	for district, points := range c.counts() {
		rows = append(rows, censusRow{c.version, district, c.revision, points})
	}
	return sqldb.NewTable[censusRow]("poi_census").Insert(ctx, tx, rows...)
}
