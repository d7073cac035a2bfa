package sqldb

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"io/fs"
	"strings"

	"github.com/jmoiron/sqlx"
	"github.com/pressly/goose/v3"
)

// migrator is the part of a dialect that changes schemas.
type migrator interface {
	goose() goose.Dialect
	translate(statement string) string
	alreadyApplied(err error) bool
	// tables says of each name whether it is a table or a view.
	tables(ctx context.Context, q sqlx.QueryerContext) (map[string]string, error)
	exclusively(ctx context.Context, db *sqlx.DB, job string, work func() error) error
}

// setUp is the job of making and changing tables.
const setUp = "setup"

// Exclusively runs work while no other process does the same job on this
// database, through any member of its cluster. A job's name has up to 7 letters.
func (db *DB) Exclusively(ctx context.Context, job string, work func() error) error {
	return announceWait(ctx, job, work, func(work func() error) error { return db.dialect.exclusively(ctx, db.DB, job, work) })
}

// Migrate brings a schema's tables up to date, and refuses those of a newer format.
func (db *DB) Migrate(ctx context.Context, s Schema) error { return db.MigrateTo(ctx, s, s.Newest()) }

// MigrateTo is Migrate up to a format.
func (db *DB) MigrateTo(ctx context.Context, s Schema, format int64) error {
	// Tables that are up to date need no lock, which a read-only cluster could not give.
	present, err := db.Inspect(ctx, db.DB, s)
	if err == nil && (present.Format == 0 || present.Format < format) {
		err = db.migrate(ctx, s, format)
	}
	if err != nil {
		return fmt.Errorf("prepare the %s tables: %w", s.Owner, err)
	}
	return nil
}

func (db *DB) migrate(ctx context.Context, s Schema, format int64) error {
	steps, err := db.readMigrations(s)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(db.dialect.goose(), db.DB.DB, nil,
		goose.WithTableName(s.history()), goose.WithGoMigrations(steps...), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	return db.Exclusively(ctx, setUp, func() error {
		db.forgetEmptyHistory(ctx, s.history())
		return upgrade(ctx, provider, s, format)
	})
}

// forgetEmptyHistory mends a crash between making the table of versions and its
// first row, which goose cannot start from. If this fails, goose says why.
func (db *DB) forgetEmptyHistory(ctx context.Context, table string) {
	var versions int
	if err := db.GetContext(ctx, &versions, "SELECT COUNT(*) FROM "+table); err == nil && versions == 0 {
		_, _ = db.ExecContext(ctx, "DROP TABLE "+table)
	}
}

// upgrade checks the format itself: goose passes over versions that it does not know.
func upgrade(ctx context.Context, provider *goose.Provider, s Schema, format int64) error {
	stored, _, err := provider.GetVersions(ctx)
	if err == nil && stored < format {
		_, err = provider.UpTo(ctx, format)
	}
	return cmp.Or(err, s.Accept(stored))
}

// readMigrations returns a step for each format, which is empty if it has a file for the other engine only.
func (db *DB) readMigrations(s Schema) ([]*goose.Migration, error) {
	otherEngine := sqliteOnly
	if db.dialect.goose() == goose.DialectSQLite3 {
		otherEngine = mysqlOnly
	}
	scripts := make([]string, s.Newest())
	for _, name := range s.migrations() {
		format, err := goose.NumericComponent(name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		script, err := fs.ReadFile(s.Files, name)
		if err != nil {
			return nil, err
		}
		if !strings.HasSuffix(name, otherEngine) {
			scripts[format-1] += string(script)
		}
	}
	steps := make([]*goose.Migration, len(scripts))
	for i, script := range scripts {
		up := func(ctx context.Context, tx *sql.Tx) error { return db.runScript(ctx, tx, script) }
		steps[i] = goose.NewGoMigration(int64(i+1), &goose.GoFunc{RunTx: up}, nil)
	}
	return steps, nil
}

func (db *DB) runScript(ctx context.Context, tx *sql.Tx, script string) error {
	for statement := range strings.SplitSeq(strings.ReplaceAll(script, "\r\n", "\n")+"\n", ";\n") {
		if statement = strings.TrimSpace(statement); statement == "" {
			continue
		}
		if _, err := tx.ExecContext(ctx, db.dialect.translate(statement)); err != nil && !db.dialect.alreadyApplied(err) {
			return err
		}
	}
	return nil
}
