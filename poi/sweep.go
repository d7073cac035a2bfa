package poi

import (
	"context"
	"fmt"

	"github.com/redrain/redrain/internal/sqldb"
)

// chunksPerDelete keeps each transaction of a sweep short.
const chunksPerDelete = 16

// Sweep deletes the points of replaced sets and of imports that died. Every
// import does so itself; a server may call it now and then to free space
// sooner. It is safe beside imports, readers and other sweeps.
func (s *Store) Sweep(ctx context.Context) error {
	var expired []int64
	err := s.db.SelectContext(ctx, &expired, "SELECT version FROM poi_versions WHERE stage <> ? AND expires_ms < ?",
		stageLive, s.now().UnixMilli())
	for i := 0; err == nil && i < len(expired); i++ {
		err = s.sweepVersion(ctx, expired[i])
	}
	if err != nil {
		return fmt.Errorf("delete old points: %w", err)
	}
	return nil
}

func (s *Store) sweepVersion(ctx context.Context, version int64) error {
	if doomed, err := s.doom(ctx, version); err != nil || !doomed {
		return err
	}
	var last int64
	if err := s.db.GetContext(ctx, &last, "SELECT COALESCE(MAX(seq), -1) FROM poi_chunks WHERE version = ?", version); err != nil {
		return err
	}
	for ; last >= 0; last -= chunksPerDelete {
		if err := s.exec(ctx, "DELETE FROM poi_chunks WHERE version = ? AND seq > ?", version, last-chunksPerDelete); err != nil {
			return err
		}
	}
	if err := s.exec(ctx, "DELETE FROM poi_census WHERE version = ?", version); err != nil {
		return err
	}
	return s.exec(ctx, "DELETE FROM poi_versions WHERE version = ?", version)
}

// doom checks the lease again, since an import may have renewed it meanwhile.
func (s *Store) doom(ctx context.Context, version int64) (doomed bool, err error) {
	err = s.db.Write(ctx, func(tx *sqldb.Tx) (err error) {
		doomed, err = affected(ctx, tx, "UPDATE poi_versions SET stage = ? WHERE version = ? AND stage <> ? AND expires_ms < ?",
			stageDoomed, version, stageLive, s.now().UnixMilli())
		return err
	})
	return doomed, err
}

func (s *Store) exec(ctx context.Context, statement string, args ...any) error {
	return s.db.Write(ctx, func(tx *sqldb.Tx) error {
		_, err := tx.ExecContext(ctx, statement, args...)
		return err
	})
}
