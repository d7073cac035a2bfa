package store

import (
	"context"
	"fmt"

	"github.com/redrain/redrain/internal/sqldb"
)

// chunksPerDelete keeps each transaction of a sweep short.
const chunksPerDelete = 16

// Sweep deletes the versions whose lease has run out.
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
	var marked bool
	err := s.db.Write(ctx, func(tx *sqldb.Tx) (err error) { // an import may have renewed its lease meanwhile
		marked, err = affected(ctx, tx, "UPDATE poi_versions SET stage = ? WHERE version = ? AND stage <> ? AND expires_ms < ?",
			stageDeleting, version, stageLive, s.now().UnixMilli())
		return err
	})
	if err != nil || !marked {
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
	return s.db.Write(ctx, func(tx *sqldb.Tx) error {
		for _, table := range []string{"poi_census", "poi_attributes", "poi_versions"} {
			if _, err := tx.ExecContext(ctx, "DELETE FROM "+table+" WHERE version = ?", version); err != nil {
				return err
			}
		}
		return nil
	})
}
