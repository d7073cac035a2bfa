package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/jmoiron/sqlx"
	"github.com/pressly/goose/v3"
)

const (
	mysqlConnections      = 24
	scriptConnections     = 16
	shortWriteConnections = 4
	shortWriteTimeout     = 5 * time.Second
)

// Error numbers of the MySQL server.
const (
	errNullValue       = 1048
	errNoDatabase      = 1049
	errDuplicateColumn = 1060
	errDuplicateIndex  = 1061
	errDuplicateKey    = 1062
	errNoTable         = 1146
	errWaitTimeout     = 1205
	errDeadlock        = 1213
	errReadOnlyOption  = 1290
	errNoSavepoint     = 1305
	errReadOnlySession = 1792
	errReadOnlyMode    = 1836
	errGroupConflict   = 3101
)

// OpenMySQL returns a pool for the database at a mysql:// URL, whose query
// holds the driver's options, such as tls=true. Several hosts, with commas
// between them, are the members of one cluster. It connects at first use.
func OpenMySQL(address string, wrappers ...Wrapper) (*DB, error) {
	settings, err := parseMySQL(address)
	if err != nil {
		return nil, err
	}
	cluster := newCluster(settings)
	d := mysqlDialect{cluster, newScriptPool(cluster, wrappers), cluster.newPool(shortWriteConnections, wrappers, func(s *mysql.Config) {
		s.Params["wait_timeout"] = strconv.Itoa(int(shortWriteTimeout.Seconds()))
	})}
	d.shortWritePool.SetConnMaxIdleTime(shortWriteTimeout / 2)
	return &DB{cluster.newPool(mysqlConnections, wrappers, nil), d}, nil
}

type mysqlDialect struct {
	cluster        *cluster
	scripts        scriptPool
	shortWritePool *sqlx.DB
}

// ForShortWrites returns the database for short transactions that lock what all nodes wait for. If
// the process freezes in one, the server ends it within 5 s. The result is not to be closed.
func (db *DB) ForShortWrites() *DB {
	if d, ok := db.dialect.(mysqlDialect); ok {
		return &DB{d.shortWritePool, d}
	}
	return db
}

func (d mysqlDialect) begin(ctx context.Context, db *sqlx.DB) (*Tx, func(), error) {
	tx, err := db.BeginTxx(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
	return &Tx{Tx: tx, dialect: d}, func() {}, err
}

// finish stops waiting when ctx ends. The driver itself waits for the reply to
// COMMIT or ROLLBACK for ever, and a server that has vanished sends none.
func (mysqlDialect) finish(ctx context.Context, end func() error) error {
	ended := make(chan error, 1)
	go func() { ended <- end() }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// durabilityWarnings names the settings under which a commit may not survive a power cut.
func (mysqlDialect) durabilityWarnings(ctx context.Context, db *sqlx.DB) (warnings []string, err error) {
	var flush, syncBinlog int
	var binlog bool
	err = db.QueryRowContext(ctx, "SELECT @@innodb_flush_log_at_trx_commit, @@log_bin, @@sync_binlog").Scan(&flush, &binlog, &syncBinlog)
	if err == nil && flush != 1 && flush != 3 {
		warnings = append(warnings, "innodb_flush_log_at_trx_commit is not 1")
	}
	if binlog && syncBinlog != 1 {
		warnings = append(warnings, "sync_binlog is not 1")
	}
	return warnings, err
}

// snapshot does without READ ONLY, which TiDB refuses.
func (mysqlDialect) snapshot() *sql.TxOptions {
	return &sql.TxOptions{Isolation: sql.LevelRepeatableRead}
}

func (mysqlDialect) lostRace(err error) bool {
	return isConflict(err) || isMySQLError(err, errDuplicateKey)
}

// isConflict reports whether the server has rolled a transaction back in favour
// of another. A cluster may do so as late as COMMIT.
func isConflict(err error) bool { return isMySQLError(err, errDeadlock, errGroupConflict) }

func isMySQLError(err error, numbers ...uint16) bool {
	e, ok := errors.AsType[*mysql.MySQLError](err)
	return ok && slices.Contains(numbers, e.Number)
}

func (mysqlDialect) forUpdate() string { return " FOR UPDATE" }

// rowsAtOnce saves round trips, and keeps small rows far below the limit on a packet's size.
func (mysqlDialect) rowsAtOnce() int { return 500 }

func (mysqlDialect) insert(into string) string { return "INSERT " + into }

func (mysqlDialect) upsert(into string, others []string) string {
	return "INSERT " + into + " ON DUPLICATE KEY UPDATE " + eachColumn(others, "%[1]s = VALUES(%[1]s)", ", ")
}

// lookupClause names the index, or a small table would be scanned and the
// scan would wait for other writers' rows. A list of rows costs the server half of what a chain of ORs does.
func (mysqlDialect) lookupClause(table string, keys []string, count int) string {
	return table + " FORCE INDEX (PRIMARY) WHERE (" + strings.Join(keys, ", ") + ") IN (" + tuples(len(keys), count) + ")"
}

// deletion keeps to ORs, with which every server uses the index for a write.
func (d mysqlDialect) deletion(table string, keys []string, most int) (string, int) {
	count := min(most, d.rowsAtOnce())
	return "DELETE " + table + " FROM " + table + " FORCE INDEX (PRIMARY) WHERE " + repeat("("+eachColumn(keys, "%[1]s = ?", " AND ")+")", " OR ", count), count
}

func (d mysqlDialect) close() error {
	return errors.Join(d.scripts.Close(), d.shortWritePool.Close(), d.cluster.close())
}

func (mysqlDialect) goose() goose.Dialect { return goose.DialectMySQL }

func (mysqlDialect) translate(statement string) string {
	if !strings.Contains(statement, "CREATE TABLE") {
		return statement
	}
	return strings.TrimSuffix(statement, "WITHOUT ROWID") + " ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin"
}

// alreadyApplied lets a migration that was cut short run again: MySQL commits
// each change of schema on its own.
func (mysqlDialect) alreadyApplied(err error) bool {
	return isMySQLError(err, errDuplicateColumn, errDuplicateIndex)
}

func (mysqlDialect) tables(ctx context.Context, q sqlx.QueryerContext) (map[string]string, error) {
	kinds, err := readTables(ctx, q, "SELECT table_name AS name, 'table' AS kind FROM information_schema.tables WHERE table_schema = DATABASE()")
	if err != nil {
		return nil, unreachable(err)
	}
	return kinds, nil
}

func unreachable(err error) error {
	if isMySQLError(err, errNoDatabase) {
		return fmt.Errorf("%w; check its name, or make it with CREATE DATABASE", err)
	}
	return fmt.Errorf("connect to MySQL: %w", err)
}
