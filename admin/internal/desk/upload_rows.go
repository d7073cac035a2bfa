package desk

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/redrain/redrain/internal/sqldb"
)

const (
	// uploadLease is how long an upload outlives the last sign of its holder.
	uploadLease = time.Minute
	uploadsKept = 7 * 24 * time.Hour

	problemStopped = "the server that held the file has stopped; upload it again"
	problemCutOff  = "the server stopped during the import; see the audit log for whether it was done, or upload the file again"
	problemIdle    = "the file waited for two hours and was discarded; upload it again"
	problemServer  = "the server could not finish; try again in a moment"
)

// uploadState is all that nodes share about an upload.
type uploadState struct {
	Upload
	// Actor began this turn.
	Actor   Actor     `json:"actor"`
	AliveAt time.Time `json:"-"`
}

func (s *uploadState) begin(stage string, actor Actor) {
	s.Stage, s.Actor, s.Problem, s.Progress = stage, actor, "", UploadProgress{}
	s.Turn++
}

// orphan ends an upload whose file is gone.
func (s *uploadState) orphan() {
	switch {
	case s.Stage == stageImporting || s.Stage == stageCancelling:
		s.Stage, s.Problem = stageFailed, problemCutOff
	case !s.Ended():
		s.Stage, s.Problem = stageFailed, problemStopped
	}
}

type uploadRow struct {
	ID          string `db:"id,key"`
	AliveMillis int64  `db:"alive_at"`
	State       string `db:"state"`
}

// decodeUpload is where a holder that died shows: nobody has to be alive to say so.
func (d *Desk) decodeUpload(row uploadRow) (state uploadState, err error) {
	err = json.Unmarshal([]byte(row.State), &state)
	if state.AliveAt = time.UnixMilli(row.AliveMillis); d.now().Sub(state.AliveAt) > uploadLease {
		state.orphan()
	}
	return state, err
}

func (d *Desk) readUpload(ctx context.Context, q sqlx.QueryerContext, id, lock string) (uploadState, error) {
	var row uploadRow
	err := sqlx.GetContext(ctx, q, &row, "SELECT id, alive_at, state FROM admin_uploads WHERE id = ?"+lock, id)
	if errors.Is(err, sql.ErrNoRows) {
		err = refuse(codeNotFound, "there is no such upload")
	}
	if err != nil {
		return uploadState{}, err
	}
	return d.decodeUpload(row)
}

func (d *Desk) listUploads(ctx context.Context, before string, limit int) ([]Upload, error) {
	uploads := []Upload{}
	err := sqldb.Each(ctx, d.db, func(row uploadRow) error {
		state, err := d.decodeUpload(row)
		uploads = append(uploads, state.Upload)
		return err
	}, "SELECT id, alive_at, state FROM admin_uploads WHERE id < ? ORDER BY id DESC LIMIT ?", before, limit)
	return uploads, err
}

func saveUpload(ctx context.Context, tx *sqldb.Tx, state uploadState) error {
	text, err := json.Marshal(state)
	if err != nil {
		return err
	}
	return sqldb.NewTable[uploadRow]("admin_uploads").Upsert(ctx, tx, uploadRow{state.ID, state.AliveAt.UnixMilli(), string(text)})
}

func (d *Desk) changeUpload(ctx context.Context, id string, change func(*uploadState) error) (state uploadState, err error) {
	err = d.db.Write(ctx, func(tx *sqldb.Tx) (err error) {
		if state, err = d.readUpload(ctx, tx, id, tx.ForUpdate()); err != nil {
			return err
		}
		if err := change(&state); err != nil {
			return err
		}
		return saveUpload(ctx, tx, state)
	})
	return state, err
}

// insertUpload also forgets the uploads of long ago.
func (d *Desk) insertUpload(ctx context.Context, state uploadState) error {
	longAgo := d.now().Add(-uploadsKept).UnixMilli()
	return d.db.Write(ctx, func(tx *sqldb.Tx) error {
		for _, statement := range []string{
			"DELETE FROM admin_upload_pieces WHERE upload IN (SELECT id FROM admin_uploads WHERE alive_at < ?)",
			"DELETE FROM admin_uploads WHERE alive_at < ?",
		} {
			if _, err := tx.ExecContext(ctx, statement, longAgo); err != nil {
				return err
			}
		}
		return saveUpload(ctx, tx, state)
	})
}
