package poi

import (
	"context"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/poi/internal/chunk"
)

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
