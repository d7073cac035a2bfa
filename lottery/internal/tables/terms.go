package tables

import (
	"context"
	"fmt"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
)

// ReadTerms returns a revision as it was published.
func ReadTerms(ctx context.Context, tx *sqldb.Tx, campaign string, revision int64) (*config.Revision, error) {
	var terms []byte
	err := tx.GetContext(ctx, &terms, "SELECT terms FROM publications WHERE campaign = ? AND revision = ?", campaign, revision)
	if err != nil {
		return nil, fmt.Errorf("read revision %d of campaign %q: %w", revision, campaign, err)
	}
	return config.DecodeRevision(terms)
}

// ReadCurrentTerms returns the revision in force, or nil if none was ever published.
func ReadCurrentTerms(ctx context.Context, tx *sqldb.Tx, campaign string) (*config.Revision, error) {
	var revision int64
	err := tx.GetContext(ctx, &revision, "SELECT COALESCE(MAX(revision), 0) FROM publications WHERE campaign = ?", campaign)
	if err != nil || revision == 0 {
		return nil, err
	}
	return ReadTerms(ctx, tx, campaign, revision)
}
