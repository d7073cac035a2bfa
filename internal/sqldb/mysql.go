package sqldb

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/jmoiron/sqlx"
	"github.com/pressly/goose/v3"
)

const (
	mysqlConnections = 24
	mysqlURLForm     = "mysql://user:password@host:3306/name"
)

// Error numbers of the MySQL server.
const (
	errNoDatabase      = 1049
	errDuplicateColumn = 1060
	errDuplicateIndex  = 1061
	errDuplicateKey    = 1062
	errDeadlock        = 1213
)

// OpenMySQL returns a pool for the database at a mysql:// URL, whose query
// holds the driver's options, such as tls=true. It connects at first use.
func OpenMySQL(address string) (*DB, error) {
	settings, err := parseMySQL(address)
	if err != nil {
		return nil, err
	}
	connector, err := mysql.NewConnector(settings)
	if err != nil {
		return nil, fmt.Errorf("the database URL: %w", err)
	}
	pool := sqlx.NewDb(sql.OpenDB(connector), "mysql")
	pool.SetMaxOpenConns(mysqlConnections)
	pool.SetMaxIdleConns(mysqlConnections)
	pool.SetConnMaxLifetime(3 * time.Minute) // shorter than proxies keep an idle connection
	return &DB{pool, mysqlDialect{}}, nil
}

// parseMySQL never quotes the address in an error, since it holds a password.
func parseMySQL(address string) (*mysql.Config, error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "mysql" || u.Hostname() == "" || len(u.Path) < 2 {
		return nil, errors.New("the database URL must look like " + mysqlURLForm + ", with any / ? # or % in the password percent-encoded")
	}
	settings, err := mysql.ParseDSN("tcp(" + net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "3306")) + ")/?" + u.RawQuery)
	if err != nil {
		return nil, fmt.Errorf("the database URL's options: %w", err)
	}
	settings.User = u.User.Username()
	settings.Passwd, _ = u.User.Password()
	settings.DBName = u.Path[1:]
	settings.Timeout = cmp.Or(settings.Timeout, 5*time.Second)
	settings.InterpolateParams = true // one round trip a statement, not three
	settings.ClientFoundRows = true   // count matched rows, as SQLite does
	settings.Logger = &mysql.NopLogger{}
	if settings.Params == nil {
		settings.Params = map[string]string{}
	}
	settings.Params["sql_mode"] = "'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION'" // refuse rather than truncate
	return settings, nil
}

type mysqlDialect struct{}

func (mysqlDialect) begin(ctx context.Context, db *sqlx.DB) (*sqlx.Tx, func(), error) {
	tx, err := db.BeginTxx(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
	return tx, func() {}, err
}

func (mysqlDialect) lostRace(err error) bool { return isMySQLError(err, errDeadlock, errDuplicateKey) }

func isMySQLError(err error, numbers ...uint16) bool {
	e, ok := errors.AsType[*mysql.MySQLError](err)
	return ok && slices.Contains(numbers, e.Number)
}

func (mysqlDialect) forUpdate() string { return " FOR UPDATE" }

func (mysqlDialect) upsertClause(_, others []string) string {
	return " ON DUPLICATE KEY UPDATE " + eachColumn(others, "%[1]s = VALUES(%[1]s)", ", ")
}

// lookupClause names the index, or a small table would be scanned and the
// scan would wait for other writers' rows.
func (mysqlDialect) lookupClause(table string, keys []string, count int) string {
	return table + " FORCE INDEX (PRIMARY) WHERE " + repeat("("+eachColumn(keys, "%[1]s = ?", " AND ")+")", " OR ", count)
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

func (mysqlDialect) exclusively(ctx context.Context, db *sqlx.DB, work func() error) error {
	const name = "CONCAT('redrain:', LEFT(DATABASE(), 56))"
	conn, err := db.Connx(ctx)
	if isMySQLError(err, errNoDatabase) {
		return fmt.Errorf("%w; check its name, or make it with CREATE DATABASE", err)
	}
	if err != nil {
		return fmt.Errorf("connect to MySQL: %w", err)
	}
	defer conn.Close()
	var granted bool
	if err := conn.GetContext(ctx, &granted, "SELECT COALESCE(GET_LOCK("+name+", 300), 0)"); err != nil {
		return err
	}
	if !granted {
		return errors.New("another node has been migrating the database for five minutes; try again when it is done")
	}
	err = work()
	_, unlockErr := conn.ExecContext(context.WithoutCancel(ctx), "SELECT RELEASE_LOCK("+name+")")
	return errors.Join(err, unlockErr)
}
