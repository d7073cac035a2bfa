package sqldb

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"
	"github.com/pressly/goose/v3"
)

const sqliteOnly, mysqlOnly = ".sqlite.sql", ".mysql.sql"

// ErrNewer is the cause of refusing what a later release has written.
var ErrNewer = errors.New("use a newer redrain")

// Schema is one owner's tables. Their format is the number of the last
// migration that has run.
type Schema struct {
	Owner string
	// Files holds migrations/NNNNN_name.sql: statements that end in ";\n", written
	// for MySQL with VARBINARY(n) for ids. A table that ends in WITHOUT ROWID is
	// clustered by its key on SQLite too. MySQL passes over a file named
	// *.sqlite.sql, and SQLite over a *.mysql.sql, which may have the same number. Each number
	// must leave both engines with the same names and columns, since a backup can have any format.
	//
	// A released file never changes: old backups are loaded into the tables that it made.
	Files fs.FS
	// Transient names the tables that a backup leaves out.
	Transient []string
}

func (s Schema) history() string { return s.Owner + "_migrations" }

func (s Schema) migrations() []string {
	names, _ := fs.Glob(s.Files, "migrations/*.sql") // fails only on a bad pattern
	return names
}

// Newest returns the format that this release writes.
func (s Schema) Newest() (format int64) {
	for _, name := range s.migrations() {
		number, _ := goose.NumericComponent(name) // Migrate reports a bad name
		format = max(format, number)
	}
	return format
}

// Accept refuses a format that this release does not know.
func (s Schema) Accept(format int64) error {
	if format > s.Newest() {
		return fmt.Errorf("the %s tables have format %d, and this redrain knows formats up to %d; %w", s.Owner, format, s.Newest(), ErrNewer)
	}
	return nil
}

var (
	tableName   = regexp.MustCompile(`(?:CREATE TABLE(?: IF NOT EXISTS)?|CREATE VIEW|RENAME TO) (\w+)`)
	addedColumn = regexp.MustCompile(`ALTER TABLE (\w+) ADD COLUMN (\w+)`)
)

// NextColumns returns, by table, the columns that the migration after a format adds.
// On MySQL, tables of that format have some of them if the migration was cut short.
func (s Schema) NextColumns(format int64) (map[string][]string, error) {
	columns := map[string][]string{}
	for _, name := range s.migrations() {
		if number, _ := goose.NumericComponent(name); number <= format {
			continue
		}
		script, err := fs.ReadFile(s.Files, name)
		for _, match := range addedColumn.FindAllStringSubmatch(string(script), -1) {
			columns[match[1]] = append(columns[match[1]], match[2])
		}
		return columns, err
	}
	return columns, nil
}

// Present is what a database holds of a schema.
type Present struct {
	// Format is 0 if no migration has run.
	Format int64
	// Kept names the tables that a backup holds, and Transient the others. They are the same on both engines.
	Kept, Transient []string
	// kinds says of all that the schema has made whether it is a table or a view.
	kinds map[string]string
}

// Empty reports whether there is not even a table.
func (p Present) Empty() bool { return len(p.kinds) == 0 }

// Inspect reads through q, which is db or one of its transactions, and changes
// nothing. It refuses a newer format.
func (db *DB) Inspect(ctx context.Context, q sqlx.QueryerContext, s Schema) (p Present, err error) {
	all, err := db.dialect.tables(ctx, q)
	if err != nil {
		return p, err
	}
	if p, err = s.among(all); err != nil || p.kinds[s.history()] == "" {
		return p, err
	}
	if err := sqlx.GetContext(ctx, q, &p.Format, "SELECT COALESCE(MAX(version_id), 0) FROM "+s.history()); err != nil {
		return p, err
	}
	return p, s.Accept(p.Format)
}

// among picks out the schema's own, since a MySQL database may hold others' too.
func (s Schema) among(all map[string]string) (Present, error) {
	p := Present{kinds: map[string]string{}}
	if kind, ok := all[s.history()]; ok {
		p.kinds[s.history()] = kind
	}
	for _, file := range s.migrations() {
		script, err := fs.ReadFile(s.Files, file)
		if err != nil {
			return p, err
		}
		for _, match := range tableName.FindAllStringSubmatch(string(script), -1) {
			name := match[1]
			if all[name] == "" || p.kinds[name] != "" {
				continue
			}
			if p.kinds[name] = all[name]; slices.Contains(s.Transient, name) {
				p.Transient = append(p.Transient, name)
			} else if !strings.HasSuffix(file, sqliteOnly) {
				p.Kept = append(p.Kept, name)
			}
		}
	}
	return p, nil
}

// Has reports whether there is a table of that name.
func (db *DB) Has(ctx context.Context, table string) (bool, error) {
	all, err := db.dialect.tables(ctx, db.DB)
	return all[table] != "", err
}

// Drop deletes what Inspect has found, with all its rows.
func (db *DB) Drop(ctx context.Context, p Present) error {
	for name, kind := range p.kinds {
		if _, err := db.ExecContext(ctx, "DROP "+kind+" "+name); err != nil {
			return err
		}
	}
	return nil
}

func readTables(ctx context.Context, q sqlx.QueryerContext, query string) (map[string]string, error) {
	kinds := map[string]string{}
	return kinds, Each(ctx, q, func(table struct{ Name, Kind string }) error {
		kinds[table.Name] = table.Kind
		return nil
	}, query)
}
