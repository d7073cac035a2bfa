package store

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/jmoiron/sqlx"

	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/poi/internal/chunk"
)

// maxRereads bounds how often a reader starts again on a set that was replaced under it.
const maxRereads = 5

// ErrSwept says that a version is gone, and that a newer one can be read.
var ErrSwept = message.Errorf("places:swept", "the set was replaced while it was being read; try again")

// Read calls read with the live version of a set, and again if that is swept meanwhile.
func (s *Store) Read(ctx context.Context, set string, read func(version int64) error) error {
	for range maxRereads {
		version, err := s.Version(ctx, set)
		if err == nil {
			err = read(version)
		}
		if !errors.Is(err, ErrSwept) {
			return err
		}
	}
	return ErrSwept
}

// Version returns the live version of a set, or ErrNoSet.
func (s *Store) Version(ctx context.Context, set string) (int64, error) {
	version, err := liveVersion(ctx, s.db, set)
	if err == nil && version == 0 {
		err = s.noSet(ctx, set)
	}
	return version, err
}

// VersionOrZero is [Store.Version] with 0 for a set that does not exist.
func (s *Store) VersionOrZero(ctx context.Context, set string) (int64, error) {
	return liveVersion(ctx, s.db, set)
}

// Scan visits the POIs of a version in the order of their ids. A record's bytes
// are valid until visit returns. Each chunk is a query of its own, so visit may
// use the database, and a slow one blocks nobody.
func (s *Store) Scan(ctx context.Context, version int64, visit func(chunk.Record) error) error {
	chunks, err := s.CountChunks(ctx, version)
	if err != nil {
		return err
	}
	reader, err := chunk.NewReader()
	for seq := 0; err == nil && seq < chunks; seq++ {
		err = s.ScanChunk(ctx, version, seq, reader, visit)
	}
	return err
}

// Find calls found with the POI of a version that has an id, if there is one. It bisects the chunks.
func (s *Store) Find(ctx context.Context, version int64, id []byte, found func(chunk.Record)) error {
	end, err := s.CountChunks(ctx, version)
	if err != nil {
		return err
	}
	reader, err := chunk.NewReader()
	for start := 0; err == nil && start < end; {
		middle, anyBefore, anyAfter := (start+end)/2, false, false
		err = s.ScanChunk(ctx, version, middle, reader, func(r chunk.Record) error {
			order := bytes.Compare(r.ID, id)
			if order == 0 {
				found(r)
			}
			anyBefore, anyAfter = anyBefore || order <= 0, anyAfter || order >= 0
			return nil
		})
		if anyBefore {
			start = middle + 1
		}
		if anyAfter || !anyBefore {
			end = middle
		}
	}
	return err
}

// CountChunks returns how many chunks a version has, or ErrSwept.
func (s *Store) CountChunks(ctx context.Context, version int64) (chunks int, err error) {
	err = s.db.GetContext(ctx, &chunks, "SELECT chunks FROM poi_versions WHERE version = ? AND stage IN (?, ?)",
		version, stageLive, stageRetired)
	if errors.Is(err, sql.ErrNoRows) {
		return 0, ErrSwept
	}
	return chunks, err
}

// ScanChunk is [Store.Scan] for one chunk, counted from 0.
func (s *Store) ScanChunk(ctx context.Context, version int64, seq int, reader *chunk.Reader, visit func(chunk.Record) error) error {
	var data []byte
	err := s.db.GetContext(ctx, &data, "SELECT data FROM poi_chunks WHERE version = ? AND seq = ?", version, seq)
	if err == nil {
		return reader.Each(data, visit)
	}
	if !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	if _, err := s.CountChunks(ctx, version); err != nil {
		return err
	}
	return fmt.Errorf("chunk %d is missing: %w", seq, chunk.ErrDamaged)
}

// liveVersion returns 0 for a set that does not exist.
func liveVersion(ctx context.Context, q sqlx.QueryerContext, set string) (version int64, err error) {
	err = sqlx.GetContext(ctx, q, &version, "SELECT version FROM poi_sets WHERE id = ?", set)
	if errors.Is(err, sql.ErrNoRows) {
		return 0, nil
	}
	return version, err
}

// noSet returns ErrNoSet with the ids of the sets that exist.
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
