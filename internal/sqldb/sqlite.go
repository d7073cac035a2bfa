package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"github.com/jmoiron/sqlx"
	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	sqlitelib "modernc.org/sqlite/lib"
)

const lockPoll = time.Millisecond

type sqliteDialect struct {
	path   string
	writer chan struct{} // held by this process's one writer
	// statements are that writer's alone.
	statements statements
}

// begin queues writers fairly. SQLite's own waiting is by polling, at which a
// command would never win against a server that commits back to back. So a
// writer holds a turnstile while it waits, and nobody overtakes it.
func (d *sqliteDialect) begin(ctx context.Context, _ *sqlx.DB) (_ *Tx, end func(), err error) {
	select {
	case d.writer <- struct{}{}:
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	}
	end = func() { <-d.writer }
	var tx *sqlx.Tx
	err = withFileLock(ctx, d.path+"-turn", func() (err error) {
		tx, err = d.statements.pool.BeginTxx(ctx, nil)
		return err
	})
	if err != nil {
		if tx != nil {
			_ = tx.Rollback() // it has done nothing
		}
		end()
		return nil, nil, err
	}
	return &Tx{tx, d, &d.statements}, end, nil
}

func withFileLock(ctx context.Context, path string, work func() error) error {
	lock := flock.New(path)
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return fmt.Errorf("wait for %s: %w", path, err)
	}
	return errors.Join(work(), lock.Unlock())
}

// snapshot is read-only, so that it does not begin by taking the writer's lock.
func (*sqliteDialect) snapshot() *sql.TxOptions { return &sql.TxOptions{ReadOnly: true} }

func (*sqliteDialect) finish(_ context.Context, end func() error) error { return end() }

func (*sqliteDialect) durabilityWarnings(context.Context, *sqlx.DB) ([]string, error) {
	return nil, nil
}

func (*sqliteDialect) lostRace(err error) bool { return IsDuplicate(err) }

// IsDiskFull reports whether err comes from a disk that has no room for SQLite's files.
func IsDiskFull(err error) bool {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() == sqlitelib.SQLITE_FULL || e.Code() == sqlitelib.SQLITE_IOERR_SHMSIZE
	}
	return errors.Is(err, syscall.ENOSPC)
}

func (*sqliteDialect) forUpdate() string { return "" }

// rowsAtOnce is small, since the writer keeps a statement for each number of rows.
func (*sqliteDialect) rowsAtOnce() int { return 32 }

// insert spares SQLite a journal for undoing half a statement: an error undoes the transaction.
func (*sqliteDialect) insert(into string) string { return "INSERT OR FAIL " + into }

// upsert also works on a view, as ON CONFLICT does not.
func (*sqliteDialect) upsert(into string, _ []string) string { return "INSERT OR REPLACE " + into }

// lookupClause uses CROSS JOIN, which makes SQLite seek each key and never scan.
func (*sqliteDialect) lookupClause(table string, keys []string, count int) string {
	return "(VALUES " + tuples(len(keys), count) + ") CROSS JOIN " + table + " ON " + eachColumn(keys, "%[1]s = column%[2]d", " AND ")
}

// deletion takes one row, the only form in which SQLite is sure to seek through a view.
func (*sqliteDialect) deletion(table string, keys []string, _ int) (string, int) {
	return "DELETE FROM " + table + " WHERE " + eachColumn(keys, "%[1]s = ?", " AND "), 1
}

func (d *sqliteDialect) close() error { return d.statements.pool.Close() }

func (*sqliteDialect) goose() goose.Dialect { return goose.DialectSQLite3 }

var binaryColumn = regexp.MustCompile(`VARBINARY\(\d+\)`)

// translate renames the type of ids: SQLite would take VARBINARY for a number
// and store "01001" as 1001.
func (*sqliteDialect) translate(statement string) string {
	return binaryColumn.ReplaceAllString(statement, "TEXT")
}

func (*sqliteDialect) alreadyApplied(error) bool { return false }

func (*sqliteDialect) tables(ctx context.Context, q sqlx.QueryerContext) (map[string]string, error) {
	return readTables(ctx, q, "SELECT name, type AS kind FROM sqlite_master WHERE type IN ('table', 'view')")
}

func (d *sqliteDialect) exclusively(ctx context.Context, _ *sqlx.DB, job string, work func() error) error {
	return withFileLock(ctx, d.path+"-"+job, work)
}
