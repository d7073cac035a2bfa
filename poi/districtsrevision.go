package poi

import (
	"context"
	"fmt"
)

// DistrictsRevision moves whenever a boundary changes, and is 0 before the first import.
func (s *Store) DistrictsRevision(ctx context.Context) (revision int64, err error) {
	if err := s.db.GetContext(ctx, &revision, "SELECT districts_revision FROM poi_state WHERE id = 1"); err != nil {
		return 0, fmt.Errorf("read the revision of the districts: %w", err)
	}
	return revision, nil
}
