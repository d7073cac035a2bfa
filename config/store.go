package config

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/redrain/redrain/internal/sqldb"
)

//go:embed migrations/*.sql
var migrations embed.FS

// ErrNotFound says that a campaign has no revision of that number.
var ErrNotFound = errors.New("no such revision")

var revisionTable = sqldb.NewTable[revisionRow]("campaign_revisions")

type revisionRow struct {
	Campaign string `db:"campaign,key"`
	Number   int64  `db:"number,key"`
	Encoded  []byte `db:"encoded"`
}

// revisionsAtOnce bounds the memory of one read, since a revision may list 100,000 places.
const revisionsAtOnce = 250

// Store keeps revisions and secrets in SQLite or MySQL. It only ever adds rows.
// The ledger says which revision is published.
type Store struct {
	db      *sqldb.DB
	decoded *decodedRevisions
}

// Schema describes the store's tables, for backups.
func Schema() sqldb.Schema { return sqldb.Schema{Owner: "config", Files: migrations} }

// OpenStore brings the store's tables up to date. The caller still owns db.
func OpenStore(ctx context.Context, db *sqldb.DB) (*Store, error) {
	if err := db.Migrate(ctx, Schema()); err != nil {
		return nil, err
	}
	return &Store{db: db, decoded: &decodedRevisions{}}, nil
}

// Add stores r under its campaign's next number, and then sets r.Number.
func (s *Store) Add(ctx context.Context, r *Revision) error {
	numbered := *r
	err := r.check()
	if err == nil {
		// If two writers pick the same number, one fails on the key and runs again.
		err = s.db.Write(ctx, func(tx *sqldb.Tx) error { return insertNext(ctx, tx, &numbered) })
	}
	if err != nil {
		return fmt.Errorf("add a revision of campaign %s: %w", r.Campaign.ID, err)
	}
	r.Number = numbered.Number
	return nil
}

func insertNext(ctx context.Context, tx *sqldb.Tx, r *Revision) error {
	const next = "SELECT COALESCE(MAX(number), 0) + 1 FROM campaign_revisions WHERE campaign = ?"
	if err := tx.GetContext(ctx, &r.Number, next, r.Campaign.ID); err != nil {
		return err
	}
	const insert = "INSERT INTO campaign_revisions (campaign, number, encoded) VALUES (?, ?, ?)"
	_, err := tx.ExecContext(ctx, insert, r.Campaign.ID, r.Number, r.Encode())
	return err
}

// Revision returns one revision of a campaign, or an error that is [ErrNotFound].
func (s *Store) Revision(ctx context.Context, campaignID string, number int64) (*Revision, error) {
	encoded, err := s.encoded(ctx, campaignID, number)
	if err != nil {
		return nil, err
	}
	return DecodeRevision(encoded)
}

func (s *Store) encoded(ctx context.Context, campaignID string, number int64) (encoded []byte, err error) {
	err = s.db.GetContext(ctx, &encoded, "SELECT encoded FROM campaign_revisions WHERE campaign = ? AND number = ?", campaignID, number)
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNotFound
	}
	if err != nil {
		return nil, cannotRead(campaignID, number, err)
	}
	return encoded, nil
}

// eachEncoded reads one revision of each of many campaigns, in few round trips. It returns the campaigns that lack theirs, sorted.
func (s *Store) eachEncoded(ctx context.Context, numbers map[string]int64, visit func(revisionRow)) (missing []string, err error) {
	if len(numbers) == 0 {
		return nil, nil
	}
	unread := maps.Clone(numbers)
	err = s.db.Read(ctx, func(tx *sqldb.Tx) error {
		for ids := range slices.Chunk(slices.Sorted(maps.Keys(numbers)), revisionsAtOnce) {
			keys := make([]revisionRow, len(ids))
			for i, id := range ids {
				keys[i] = revisionRow{Campaign: id, Number: numbers[id]}
			}
			rows, err := revisionTable.Find(ctx, tx, keys...)
			if err != nil {
				return err
			}
			for _, row := range rows {
				delete(unread, row.Campaign)
				visit(row)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return slices.Sorted(maps.Keys(unread)), nil
}

func cannotRead(campaignID string, number int64, cause error) error {
	return fmt.Errorf("read revision %d of campaign %s: %w", number, quote(campaignID), cause)
}
