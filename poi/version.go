package poi

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
)

// The stages of a version. It never goes back to an earlier one.
const (
	stageDraft   = "draft"   // an import is writing it
	stageLive    = "live"    // its set points at it
	stageRetired = "retired" // replaced, and kept for those who still read it
	stageDoomed  = "doomed"  // its chunks are being deleted
)

// versionLease is how long a draft outlives its last write, and a retired
// version its replacement.
const versionLease = 15 * time.Minute

var (
	errOvertaken = errors.New("other imports keep changing the set; try again when they are done")
	errStalled   = errors.New("the import stood still for so long that it was taken for dead; run it again")
)

// draft is a version that nobody sees until it is published.
type draft struct {
	store           *Store
	set             string
	version, chunks int64
	census          *census // nil unless the set is counted ahead
}

func (s *Store) newDraft(ctx context.Context, set string) (*draft, error) {
	d := &draft{store: s, set: set}
	return d, s.db.Write(ctx, func(tx *sqldb.Tx) error {
		d.version = 1 + rand.Int64N(math.MaxInt64)
		_, err := tx.ExecContext(ctx, "INSERT INTO poi_versions (version, set_id, stage, chunks, expires_ms) VALUES (?, ?, ?, 0, ?)",
			d.version, set, stageDraft, s.leaseEndMillis())
		return err
	})
}

func (s *Store) leaseEndMillis() int64 { return s.now().Add(versionLease).UnixMilli() }

func (d *draft) addChunk(ctx context.Context, data []byte) error {
	err := d.store.db.Write(ctx, func(tx *sqldb.Tx) error {
		if err := d.renew(ctx, tx, stageDraft); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, "INSERT INTO poi_chunks (version, seq, data) VALUES (?, ?, ?)", d.version, d.chunks, data)
		return err
	})
	if err != nil {
		return fmt.Errorf("store the points: %w", err)
	}
	d.chunks++
	return nil
}

// renew fails once a sweep has doomed the draft, so that one that has lost
// chunks can neither grow nor go live.
func (d *draft) renew(ctx context.Context, tx *sqldb.Tx, stage string) error {
	renewed, err := affected(ctx, tx, "UPDATE poi_versions SET stage = ?, chunks = ?, expires_ms = ? WHERE version = ? AND stage = ?",
		stage, d.chunks, d.store.leaseEndMillis(), d.version, stageDraft)
	if err == nil && !renewed {
		return errStalled
	}
	return err
}

// publish points the set at the draft. An append passes the version that it
// built on as base, and gets errOvertaken if that is no longer the live one.
func (d *draft) publish(ctx context.Context, points int64, base *int64) error {
	return d.store.db.Write(ctx, func(tx *sqldb.Tx) error {
		if _, err := d.store.advance(ctx, tx); err != nil {
			return err
		}
		old, err := liveVersion(ctx, tx, d.set)
		if err != nil {
			return err
		}
		if base != nil && *base != old {
			return errOvertaken
		}
		if err := d.retire(ctx, tx, old); err != nil {
			return err
		}
		if err := d.renew(ctx, tx, stageLive); err != nil {
			return err
		}
		if d.census != nil {
			if err := d.census.insert(ctx, tx); err != nil {
				return err
			}
		}
		return sqldb.NewTable[setState]("poi_sets").Upsert(ctx, tx, setState{d.set, d.version, points})
	})
}

// retire keeps one old version of a set and no more, however often it is imported.
func (d *draft) retire(ctx context.Context, tx *sqldb.Tx, old int64) error {
	_, err := tx.ExecContext(ctx, "UPDATE poi_versions SET expires_ms = 0 WHERE set_id = ? AND stage = ?", d.set, stageRetired)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, "UPDATE poi_versions SET stage = ?, expires_ms = ? WHERE version = ?",
		stageRetired, d.store.leaseEndMillis(), old)
	return err
}

// abandon hands the draft to the next sweep, even if ctx was cancelled. It
// spares one whose publication was committed and only the answer lost.
func (d *draft) abandon(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	return d.store.db.Write(ctx, func(tx *sqldb.Tx) error {
		_, err := tx.ExecContext(ctx, "UPDATE poi_versions SET expires_ms = 0 WHERE version = ? AND stage = ?", d.version, stageDraft)
		return err
	})
}

// affected runs a statement and reports whether it found a row.
func affected(ctx context.Context, tx *sqldb.Tx, statement string, args ...any) (bool, error) {
	result, err := tx.ExecContext(ctx, statement, args...)
	if err != nil {
		return false, err
	}
	rows, err := result.RowsAffected()
	return rows > 0, err
}
