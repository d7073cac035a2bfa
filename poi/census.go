package poi

import (
	"context"
	"fmt"

	"github.com/redrain/redrain/geo"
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
	districts, err := s.newResolver(ctx)
	if err != nil {
		return nil, err
	}
	var rows []censusRow
	index := map[string]int{}
	err = s.scan(ctx, version, func(r chunk.Record) error {
		district := districts.resolve(r)
		i, seen := index[string(district)]
		if !seen {
			i, rows = len(rows), append(rows, censusRow{version, string(district), districts.revision, 0})
			index[rows[i].District] = i
		}
		rows[i].Points++
		return nil
	})
	if err != nil {
		return nil, err
	}
	counts := make(map[string]int64, len(rows))
	for _, row := range rows {
		counts[row.District] = row.Points
	}
	return counts, s.keepCensus(ctx, version, rows)
}

// keepCensus holds the version's row, so that two censuses do not mix and none
// is left behind by a sweep.
func (s *Store) keepCensus(ctx context.Context, version int64, rows []censusRow) error {
	return s.db.Write(ctx, func(tx *sqldb.Tx) error {
		live, err := affected(ctx, tx, "UPDATE poi_versions SET stage = stage WHERE version = ? AND stage = ?", version, stageLive)
		if err != nil || !live {
			return err
		}
		if _, err := tx.ExecContext(ctx, "DELETE FROM poi_census WHERE version = ?", version); err != nil {
			return err
		}
		return sqldb.NewTable[censusRow]("poi_census").Insert(ctx, tx, rows...)
	})
}

// resolver gives each point its district under one revision of the boundaries.
type resolver struct {
	revision int64
	ids      [][]byte
	shapes   *geo.Districts
}

func (s *Store) newResolver(ctx context.Context) (*resolver, error) {
	districts, revision, err := s.districtsAndRevision(ctx)
	if err != nil {
		return nil, err
	}
	r := &resolver{revision: revision, shapes: geo.NewDistricts(districts)}
	for _, district := range districts {
		r.ids = append(r.ids, []byte(district.ID))
	}
	return r, nil
}

func (r *resolver) resolve(record chunk.Record) []byte {
	if i, ok := r.shapes.Locate(record.Point()); ok {
		return r.ids[i]
	}
	return record.District
}
