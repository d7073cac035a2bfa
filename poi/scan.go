package poi

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/jmoiron/sqlx"

	"github.com/redrain/redrain/poi/internal/chunk"
)

// maxRereads bounds how often a reader starts again on a set that was replaced under it.
const maxRereads = 5

// errSwept says that a version is gone, and that a newer one can be read.
var errSwept = errors.New("the set was replaced while it was being read; try again")

// scan visits the POIs of a version in the order of their ids. A record's bytes
// are valid until visit returns. Each chunk is a read of its own, so visit may
// use the database, and a slow one holds nothing up.
func (s *Store) scan(ctx context.Context, version int64, visit func(chunk.Record) error) error {
	chunks, err := s.countChunks(ctx, version)
	if err != nil {
		return err
	}
	reader, err := chunk.NewReader()
	if err != nil {
		return err
	}
	for seq := range chunks {
		data, err := s.readChunk(ctx, version, seq)
		if err != nil {
			return err
		}
		if err := reader.Each(data, visit); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) countChunks(ctx context.Context, version int64) (chunks int64, err error) {
	err = s.db.GetContext(ctx, &chunks, "SELECT chunks FROM poi_versions WHERE version = ? AND stage IN (?, ?)",
		version, stageLive, stageRetired)
	if errors.Is(err, sql.ErrNoRows) {
		return 0, errSwept
	}
	return chunks, err
}

func (s *Store) readChunk(ctx context.Context, version, seq int64) (data []byte, err error) {
	err = s.db.GetContext(ctx, &data, "SELECT data FROM poi_chunks WHERE version = ? AND seq = ?", version, seq)
	if !errors.Is(err, sql.ErrNoRows) {
		return data, err
	}
	if _, err := s.countChunks(ctx, version); err != nil {
		return nil, err
	}
	return nil, fmt.Errorf("chunk %d is missing: %w", seq, chunk.ErrDamaged)
}

// liveVersion returns 0 for a set that does not exist.
func liveVersion(ctx context.Context, q sqlx.QueryerContext, set string) (version int64, err error) {
	err = sqlx.GetContext(ctx, q, &version, "SELECT version FROM poi_sets WHERE id = ?", set)
	if errors.Is(err, sql.ErrNoRows) {
		return 0, nil
	}
	return version, err
}

// versionOf returns ErrNoSet for a set that does not exist.
func (s *Store) versionOf(ctx context.Context, set string) (int64, error) {
	version, err := liveVersion(ctx, s.db, set)
	if err == nil && version == 0 {
		err = s.noSet(ctx, set)
	}
	return version, err
}

// reread calls read with the live version of a set, and again if that is swept meanwhile.
func (s *Store) reread(ctx context.Context, set string, read func(version int64) error) error {
	for range maxRereads {
		version, err := s.versionOf(ctx, set)
		if err == nil {
			err = read(version)
		}
		if !errors.Is(err, errSwept) {
			return err
		}
	}
	return errSwept
}
