package backup

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/redrain/redrain/internal/limit"
	"github.com/redrain/redrain/internal/sqldb"
)

// markTable exists in a store's first database from before a restore's first
// change until after its last.
const markTable = "unfinished_restore"

var (
	// ErrOccupied says that a restore would overwrite data.
	ErrOccupied = errors.New("it already holds data")
	// ErrUnfinished says that a store is half restored.
	ErrUnfinished = errors.New("a restore into this store is under way, or did not finish; wait for it, or run `redrain restore` again")

	errOvertaken = errors.New("another restore has filled this store meanwhile, and this one changed nothing; run `redrain verify` on it")
	errWritten   = errors.New("a server is still running on this database; stop all nodes, and run the restore again")
)

// Check refuses a store that is half restored or of a newer format, and changes nothing.
func (s Store) Check(ctx context.Context) error {
	switch marked, err := s[0].DB.Has(ctx, markTable); {
	case err != nil:
		return err
	case marked:
		return ErrUnfinished
	}
	return s.inspect(ctx, func(*sqldb.DB, sqldb.Schema, sqldb.Present) error { return nil })
}

// RestoreOptions complete a restore.
type RestoreOptions struct {
	// Watch is how long the new tables must stay empty before they are loaded.
	// A server that still runs on this database is detected by its writes.
	Watch time.Duration
	// Finish runs on the loaded tables, which still have the backup's formats.
	// Until it has succeeded, Check refuses the store.
	Finish func() error
}

// Restore loads a backup into a store that has no tables, or only those of a restore that did not finish.
func (s Store) Restore(ctx context.Context, f *File, options RestoreOptions) (Summary, error) {
	r := &restorer{store: s, file: f, dbOf: map[string]*sqldb.DB{}}
	// Of two restores that start together, neither sees the other's mark. The check that counts is under the lock.
	_, refusal := s.vacancy(ctx)
	err := s[0].DB.Exclusively(ctx, "restore", func() error {
		switch err := r.mark(ctx); {
		case refusal == nil && errors.Is(err, ErrOccupied):
			return errOvertaken
		case err != nil:
			return err
		}
		if err := r.fill(ctx, options); err != nil {
			return fmt.Errorf("%w\nthe restore did not finish, and no server will open the store until it is run again", err)
		}
		_, err := s[0].DB.ExecContext(ctx, "DROP TABLE "+markTable)
		return err
	})
	return Summary{f.TakenAt, r.rows}, err
}

func (s Store) inspect(ctx context.Context, visit func(*sqldb.DB, sqldb.Schema, sqldb.Present) error) error {
	for _, d := range s {
		for _, schema := range d.Schemas {
			present, err := d.DB.Inspect(ctx, d.DB, schema)
			if err == nil {
				err = visit(d.DB, schema, present)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

type restorer struct {
	store Store
	file  *File
	// dbOf holds the database of each table.
	dbOf map[string]*sqldb.DB
	rows int64
}

// vacancy refuses a store that has tables, unless markTable is among them. It looks for
// that last, since another restore may begin meanwhile, and makes it first.
func (s Store) vacancy(ctx context.Context) (marked bool, _ error) {
	refusal := s.inspect(ctx, func(_ *sqldb.DB, _ sqldb.Schema, present sqldb.Present) error {
		if !present.Empty() {
			return ErrOccupied
		}
		return nil
	})
	if marked, err := s[0].DB.Has(ctx, markTable); err != nil || marked {
		return marked, err
	}
	return false, refusal
}

// mark creates markTable, unless an unfinished restore has left it.
func (r *restorer) mark(ctx context.Context) error {
	marked, err := r.store.vacancy(ctx)
	if err == nil && !marked {
		_, err = r.store[0].DB.ExecContext(ctx, "CREATE TABLE "+markTable+" (id BIGINT NOT NULL PRIMARY KEY)")
	}
	return err
}

func (r *restorer) fill(ctx context.Context, options RestoreOptions) error {
	err := r.store.inspect(ctx, func(db *sqldb.DB, schema sqldb.Schema, left sqldb.Present) error {
		if err := db.Drop(ctx, left); err != nil {
			return err
		}
		return db.MigrateTo(ctx, schema, r.file.Formats[schema.Owner])
	})
	if err != nil {
		return err
	}
	if err := r.clear(ctx); err != nil {
		return err
	}
	if err := r.watch(ctx, options.Watch); err != nil {
		return err
	}
	if err := r.load(ctx); err != nil {
		return err
	}
	return options.Finish()
}

// clear finds the tables to load, and deletes the rows that migrations have put in them.
func (r *restorer) clear(ctx context.Context) error {
	return r.store.inspect(ctx, func(db *sqldb.DB, _ sqldb.Schema, present sqldb.Present) error {
		for _, table := range present.Kept {
			r.dbOf[table] = db
			if _, err := db.ExecContext(ctx, "DELETE FROM "+table); err != nil {
				return err
			}
		}
		return nil
	})
}

// watch fails if a running server writes to a transient table within that time.
func (r *restorer) watch(ctx context.Context, length time.Duration) error {
	if err := limit.Sleep(ctx, length); err != nil {
		return err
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
		db := r.dbOf[b.Table]
		if db == nil || !b.valid() {
			return fmt.Errorf("the backup's table %.40q does not fit the format that it names", b.Table)
		}
		if err := db.Write(ctx, func(tx *sqldb.Tx) error { return tx.Load(ctx, b.Table, b.Columns, b.values()) }); err != nil {
			return err
		}
		r.rows += int64(len(b.Cells) / len(b.Columns))
	}
}
