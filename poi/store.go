package poi

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
)

//go:embed migrations/*.sql
var migrations embed.FS

// ErrNoSet says that no set has the id that was asked for.
var ErrNoSet = errors.New("no such POI set")

// Store holds sets and districts. Any number of goroutines and processes may
// use the same database at once.
type Store struct {
	db   *sqldb.DB
	now  func() time.Time
	uses []Use
}

// Set describes a set of POIs.
type Set struct {
	ID     string `json:"id"`
	Points int64  `json:"points"`
}

// storeState is the store at one moment.
type storeState struct {
	Revision          int64      `db:"revision"`
	DistrictsRevision int64      `db:"districts_revision"` // 0 before the first import
	Sets              []setState // by id
}

// setState points at a set's content. A version is random and never changes,
// so it names the same points in a restored backup and no others elsewhere.
type setState struct {
	ID      string `db:"id,key"`
	Version int64  `db:"version"`
	Points  int64  `db:"points"`
}

// Schema describes the store's tables, for backups.
func Schema() sqldb.Schema { return sqldb.Schema{Owner: "poi", Files: migrations} }

// OpenStore brings the tables in db up to date.
func OpenStore(ctx context.Context, db *sqldb.DB) (*Store, error) {
	if err := db.Migrate(ctx, Schema()); err != nil {
		return nil, err
	}
	return &Store{db: db, now: time.Now}, nil
}

// Sets returns all sets, by id.
func (s *Store) Sets(ctx context.Context) ([]Set, error) {
	sets := []Set{}
	if err := s.db.SelectContext(ctx, &sets, "SELECT id, points FROM poi_sets ORDER BY id"); err != nil {
		return nil, fmt.Errorf("list the POI sets: %w", err)
	}
	return sets, nil
}

// revision moves with every import.
func (s *Store) revision(ctx context.Context) (revision int64, err error) {
	if err := s.db.GetContext(ctx, &revision, "SELECT revision FROM poi_state WHERE id = 1"); err != nil {
		return 0, fmt.Errorf("read the revision of the POIs: %w", err)
	}
	return revision, nil
}

func (s *Store) state(ctx context.Context) (state storeState, err error) {
	err = s.db.Read(ctx, func(tx *sqldb.Tx) error {
		if err := tx.GetContext(ctx, &state, "SELECT revision, districts_revision FROM poi_state WHERE id = 1"); err != nil {
			return err
		}
		return tx.SelectContext(ctx, &state.Sets, "SELECT id, version, points FROM poi_sets ORDER BY id")
	})
	if err != nil {
		return storeState{}, fmt.Errorf("read the state of the POIs: %w", err)
	}
	return state, nil
}

// advance moves the revision, and holds off every other change until tx ends.
// It follows the clock so that a restored backup does not repeat a revision.
func (s *Store) advance(ctx context.Context, tx *sqldb.Tx) (revision int64, err error) {
	if err := tx.GetContext(ctx, &revision, "SELECT revision FROM poi_state WHERE id = 1"+tx.ForUpdate()); err != nil {
		return 0, err
	}
	revision = max(revision+1, s.now().UnixMilli())
	_, err = tx.ExecContext(ctx, "UPDATE poi_state SET revision = ? WHERE id = 1", revision)
	return revision, err
}

// noSet returns ErrNoSet with the ids that would have done.
func (s *Store) noSet(ctx context.Context, id string) error {
	const mostNamed = 20
	var ids []string
	if err := s.db.SelectContext(ctx, &ids, "SELECT id FROM poi_sets ORDER BY id LIMIT ?", mostNamed+1); err != nil {
		return fmt.Errorf("list the POI sets: %w", err)
	}
	if len(ids) == 0 {
		return fmt.Errorf("%w %q: none has been imported yet; run import pois first", ErrNoSet, id)
	}
	if len(ids) > mostNamed {
		ids[mostNamed] = "…"
	}
	return fmt.Errorf("%w %q: the sets are %s", ErrNoSet, id, strings.Join(ids, ", "))
}
