// Package sqldb puts embedded SQLite and MySQL behind one type, so that a
// store is written once. On both, a committed transaction is durable and ids
// compare byte for byte.
//
// A store keeps its SQL portable by these rules:
//
//   - Ids are VARBINARY, text is utf8mb4 and times are integers, so that no
//     collation or time zone of the server affects them.
//   - Nothing on MySQL relies on triggers, procedures, auto-increment or gap locks.
//     Writes run at READ COMMITTED; [Tx] and [DB.Write] say how to lock rows.
//   - On a cluster a lock holds on one member, and only changed rows conflict across
//     members. So a transaction changes each row that it locks, or calls [Tx.Touch].
//   - Statements stay far below MySQL's packet limit: a [Table] writes at most 500
//     rows in one, and POIs and boundaries are stored in pieces of under 1 MiB.
//   - A migration must be safe to run again, since MySQL commits each change of
//     schema on its own. [Schema] says how to write one.
package sqldb

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"

	"github.com/jmoiron/sqlx"
)

// DB is a pool of connections to one database.
type DB struct {
	*sqlx.DB
	dialect dialect
}

// A Wrapper stands between a pool and its driver, where a test can see every statement.
type Wrapper func(driver.Connector) driver.Connector

func newPool(engine string, connector driver.Connector, wrappers []Wrapper) *sqlx.DB {
	for _, wrap := range wrappers {
		connector = wrap(connector)
	}
	return sqlx.NewDb(sql.OpenDB(connector), engine)
}

// Close closes all connections.
func (db *DB) Close() error { return errors.Join(db.dialect.close(), db.DB.Close()) }

// DurabilityWarnings names the server's settings under which a commit may not survive a power cut.
func (db *DB) DurabilityWarnings(ctx context.Context) ([]string, error) {
	return db.dialect.durabilityWarnings(ctx, db.DB)
}

// dialect is all that differs between the two engines.
type dialect interface {
	// begin starts a writing transaction; end is called once it is over.
	begin(ctx context.Context, db *sqlx.DB) (tx *Tx, end func(), err error)
	// session gives work a line, and ends its transaction.
	session(ctx context.Context, db *DB, work func(line) error) error
	// snapshot says how to begin a reading transaction.
	snapshot() *sql.TxOptions
	// finish commits or rolls back through end.
	finish(ctx context.Context, end func() error) error
	durabilityWarnings(ctx context.Context, db *sqlx.DB) ([]string, error)
	// lostRace reports whether err came from another writer getting there first.
	lostRace(err error) bool
	forUpdate() string
	// rowsAtOnce is the most rows that a Table puts in one statement.
	rowsAtOnce() int
	// insert and upsert complete "INTO table (columns) VALUES …".
	insert(into string) string
	upsert(into string, others []string) string
	// lookupClause selects from table the rows with any of count keys.
	lookupClause(table string, keys []string, count int) string
	// deletion deletes by key as many rows as it takes at once, up to most.
	deletion(table string, keys []string, most int) (statement string, count int)
	close() error

	migrator
}
