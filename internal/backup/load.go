package backup

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
)

// clear finds the tables to load, and deletes the rows that migrations have put in them.
func (r *restorer) clear(ctx context.Context) error {
	return r.store.inspect(ctx, func(db *sqldb.DB, _ sqldb.Schema, present sqldb.Present) error {
		for _, table := range present.Kept {
			r.homes[table] = db
			if _, err := db.ExecContext(ctx, "DELETE FROM "+table); err != nil {
				return err
			}
		}
		return nil
	})
}

// watch looks at the transient tables, in which running servers make themselves known.
func (r *restorer) watch(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
	case <-ctx.Done():
		return ctx.Err()
	}
	return r.store.inspect(ctx, func(db *sqldb.DB, _ sqldb.Schema, present sqldb.Present) error {
		for _, table := range present.Transient {
			var written bool
			if err := db.GetContext(ctx, &written, "SELECT EXISTS (SELECT 1 FROM "+table+")"); err != nil {
				return err
			}
			if written {
				return errWritten
			}
		}
		return nil
	})
}

func (r *restorer) load(ctx context.Context) error {
	for {
		var b block
		if err := r.file.blocks.Decode(&b); err != nil {
			return errors.Join(errors.New("cannot read the backup"), err)
		}
		if b.Table == "" {
			return nil
		}
		db := r.homes[b.Table]
		if db == nil || !b.sound() {
			return fmt.Errorf("the backup's table %.40q does not fit the format that it names", b.Table)
		}
		if err := db.Write(ctx, func(tx *sqldb.Tx) error { return tx.Load(ctx, b.Table, b.Columns, b.values()) }); err != nil {
			return err
		}
		r.rows += int64(len(b.Cells) / len(b.Columns))
	}
}
