package sqldb

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/jmoiron/sqlx"
	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	sqlitelib "modernc.org/sqlite/lib"
)

const (
	sqliteConnections = 16
	sqliteSettings    = "_txlock=immediate&_pragma=busy_timeout(10000)&_pragma=journal_mode(WAL)" +
		"&_pragma=synchronous(FULL)&_pragma=fullfsync(1)&_pragma=cache_size(-32768)&_pragma=journal_size_limit(67108864)"
	lockPoll = time.Millisecond
)

// OpenSQLite opens the database in a file, and makes it and its folder if need be.
func OpenSQLite(ctx context.Context, path string) (*DB, error) {
	db, err := openSQLite(ctx, path)
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	return db, nil
}

func openSQLite(ctx context.Context, path string) (*DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	if err := createPrivately(path); err != nil {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: sqliteSettings}
	pool, err := sqlx.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(sqliteConnections)
	pool.SetMaxIdleConns(sqliteConnections)
	d := &sqliteDialect{path: path, writer: make(chan struct{}, 1)}
	// Two processes that both turn a new file to WAL would fail each other.
	if err := d.exclusively(ctx, pool, func() error { return pool.PingContext(ctx) }); err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	return &DB{pool, d}, nil
}

// createPrivately keeps secrets and codes from other users; SQLite gives its log
// the same mode. It never opens a file that exists, since closing it would
// drop the locks that this process holds on it.
func createPrivately(path string) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}

type sqliteDialect struct {
	path   string
	writer chan struct{} // held by this process's one writer
}

// begin queues writers fairly. SQLite's own waiting is by polling, at which a
// command would never win against a server that commits back to back. So a
// writer holds a turnstile while it waits, and nobody overtakes it.
func (d *sqliteDialect) begin(ctx context.Context, db *sqlx.DB) (tx *sqlx.Tx, end func(), err error) {
	select {
	case d.writer <- struct{}{}:
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	}
	end = func() { <-d.writer }
	err = withFileLock(ctx, d.path+"-turn", func() (err error) {
		tx, err = db.BeginTxx(ctx, nil)
		return err
	})
	if err != nil {
		if tx != nil {
			_ = tx.Rollback() // it has done nothing
		}
		end()
		return nil, nil, err
	}
	return tx, end, nil
}

func withFileLock(ctx context.Context, path string, work func() error) error {
	lock := flock.New(path)
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return fmt.Errorf("wait for %s: %w", path, err)
	}
	return errors.Join(work(), lock.Unlock())
}

func (*sqliteDialect) finish(_ context.Context, end func() error) error { return end() }

func (*sqliteDialect) doubts(context.Context, *sqlx.DB) ([]string, error) { return nil, nil }

func (*sqliteDialect) lostRace(err error) bool {
	e, ok := errors.AsType[*sqlite.Error](err)
	return ok && (e.Code() == sqlitelib.SQLITE_CONSTRAINT_PRIMARYKEY || e.Code() == sqlitelib.SQLITE_CONSTRAINT_UNIQUE)
}

func (*sqliteDialect) forUpdate() string { return "" }

func (*sqliteDialect) upsertClause(keys, others []string) string {
	return " ON CONFLICT (" + strings.Join(keys, ", ") + ") DO UPDATE SET " + eachColumn(others, "%[1]s = excluded.%[1]s", ", ")
}

// lookupClause uses CROSS JOIN, which makes SQLite seek each key and never scan.
func (*sqliteDialect) lookupClause(table string, keys []string, count int) string {
	return "(VALUES " + tuples(len(keys), count) + ") CROSS JOIN " + table + " ON " + eachColumn(keys, "%[1]s = column%[2]d", " AND ")
}

func (*sqliteDialect) goose() goose.Dialect { return goose.DialectSQLite3 }

var binaryColumn = regexp.MustCompile(`VARBINARY\(\d+\)`)

// translate renames the type of ids: SQLite would take VARBINARY for a number
// and store "01001" as 1001.
func (*sqliteDialect) translate(statement string) string {
	return binaryColumn.ReplaceAllString(statement, "TEXT")
}

func (*sqliteDialect) alreadyApplied(error) bool { return false }

func (d *sqliteDialect) exclusively(ctx context.Context, _ *sqlx.DB, work func() error) error {
	return withFileLock(ctx, d.path+"-setup", work)
}
