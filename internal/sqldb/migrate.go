package sqldb

import (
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
	// exclusively runs work while no other process sets this database up.
	exclusively(ctx context.Context, db *sqlx.DB, work func() error) error
}

// Migrate brings one owner's tables up to date from the files
// migrations/NNNNN_name.sql, and refuses tables that are newer than those.
//
// A file holds statements that end in ";\n", written for MySQL with
// VARBINARY(n) for ids. A table that ends in WITHOUT ROWID is clustered by
// its key on SQLite too. MySQL passes over a file named *.sqlite.sql.
func (db *DB) Migrate(ctx context.Context, owner string, files fs.FS) error {
	steps, err := db.readMigrations(files)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(db.dialect.goose(), db.DB.DB, nil,
		goose.WithTableName(owner+"_migrations"), goose.WithGoMigrations(steps...), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	err = db.dialect.exclusively(ctx, db.DB, func() error {
		db.forgetEmptyHistory(ctx, owner+"_migrations")
		return upgrade(ctx, provider)
	})
	if err != nil {
		return fmt.Errorf("prepare the %s tables: %w", owner, err)
	}
	return nil
}

// forgetEmptyHistory mends a crash between making the table of versions and its
// first row, which goose cannot start from. If this fails, goose says why.
func (db *DB) forgetEmptyHistory(ctx context.Context, table string) {
	var versions int
	if err := db.GetContext(ctx, &versions, "SELECT COUNT(*) FROM "+table); err == nil && versions == 0 {
		_, _ = db.ExecContext(ctx, "DROP TABLE "+table)
	}
}

func upgrade(ctx context.Context, provider *goose.Provider) error {
	stored, known, err := provider.GetVersions(ctx)
	switch {
	case err != nil:
		return err
	case stored > known:
		return fmt.Errorf("they have format %d, and this redrain knows formats up to %d; use a newer redrain", stored, known)
	case stored < known:
		_, err = provider.Up(ctx)
	}
	return err
}

func (db *DB) readMigrations(files fs.FS) ([]*goose.Migration, error) {
	names, err := fs.Glob(files, "migrations/*.sql")
	if err != nil {
		return nil, err
	}
	steps := make([]*goose.Migration, len(names))
	for i, name := range names {
		version, err := goose.NumericComponent(name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		script, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		if strings.HasSuffix(name, ".sqlite.sql") && db.dialect.goose() != goose.DialectSQLite3 {
			script = nil
		}
		up := func(ctx context.Context, tx *sql.Tx) error { return db.runScript(ctx, tx, string(script)) }
		steps[i] = goose.NewGoMigration(version, &goose.GoFunc{RunTx: up}, nil)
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
