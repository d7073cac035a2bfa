package poi

import (
	"context"
	"time"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/poi/internal/store"
)

// ErrNoSet says that no set has the id that was asked for.
var ErrNoSet = store.ErrNoSet

// Store holds sets and districts. Any number of goroutines and processes may
// use the same database at once.
type Store struct {
	stored *store.Store
	uses   []Use
}

// Set describes a set of POIs.
type Set = store.Set

// Schema describes the store's tables, for backups.
func Schema() sqldb.Schema { return store.Schema() }

// OpenStore brings the tables in db up to date.
func OpenStore(ctx context.Context, db *sqldb.DB) (*Store, error) {
	stored, err := store.Open(ctx, db, time.Now)
	if err != nil {
		return nil, err
	}
	return &Store{stored: stored}, nil
}

// Sets returns all sets, by id.
func (s *Store) Sets(ctx context.Context) ([]Set, error) { return s.stored.Sets(ctx) }

// Census counts the points of a set by the smallest of their districts, and under "" those in none.
func (s *Store) Census(ctx context.Context, set string) (map[string]int64, error) {
	byChain, err := s.CensusByChain(ctx, set)
	if err != nil {
		return nil, err
	}
	counts := map[string]int64{}
	for chain, points := range byChain {
		counts[chain.Smallest()] += points
	}
	return counts, nil
}

// CensusByChain counts the points of a set by all of their districts. The
// answer is kept until the set or any boundary changes.
func (s *Store) CensusByChain(ctx context.Context, set string) (map[geo.DistrictChain]int64, error) {
	return s.stored.CensusByChain(ctx, set)
}

// Districts returns all boundaries, by id and in WGS-84.
func (s *Store) Districts(ctx context.Context) ([]geo.District, error) {
	return s.stored.Districts(ctx)
}

// DistrictIDs returns the ids of the districts that have a boundary, in order.
func (s *Store) DistrictIDs(ctx context.Context) ([]string, error) { return s.stored.DistrictIDs(ctx) }

// DistrictNames returns the names by id, without reading a boundary.
func (s *Store) DistrictNames(ctx context.Context) (map[string]string, error) {
	return s.stored.DistrictNames(ctx)
}

// DistrictsRevision grows whenever a boundary changes, and is 0 before the first import.
func (s *Store) DistrictsRevision(ctx context.Context) (int64, error) {
	return s.stored.DistrictsRevision(ctx)
}

// Sweep deletes the points of replaced sets and of imports that died. Every
// import does so itself; a server may call it now and then to free space
// sooner. It is safe beside imports, readers and other sweeps.
func (s *Store) Sweep(ctx context.Context) error { return s.stored.Sweep(ctx) }
