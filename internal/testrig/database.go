package testrig

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/redrain/redrain/internal/sqldb"
)

// Opener returns a new pool on one test database, as another process would have.
type Opener func(...sqldb.Wrapper) *sqldb.DB

// EachDatabase runs test on a new SQLite database and on a new MySQL one.
func EachDatabase(t *testing.T, test func(t *testing.T, db *sqldb.DB)) {
	t.Helper()
	EachEngine(t, func(t *testing.T, open Opener) { test(t, open()) })
}

// EachEngine is EachDatabase for tests that open the database more than once.
func EachEngine(t *testing.T, test func(t *testing.T, open Opener)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)) })
	t.Run("mysql", func(t *testing.T) { test(t, MySQL(t)) })
}

// Engine is [SQLite] or [MySQL].
type Engine func(testing.TB) Opener

// BenchmarkEngines runs a benchmark on each engine, where it makes as many databases as it needs.
func BenchmarkEngines(b *testing.B, benchmark func(b *testing.B, newDatabase Engine)) {
	b.Helper()
	b.Run("sqlite", func(b *testing.B) { benchmark(b, SQLite) })
	b.Run("mysql", func(b *testing.B) { benchmark(b, MySQL) })
}

// SQLite makes a database in a temporary folder. It has the tables that were given to [Main], and no others.
func SQLite(t testing.TB) Opener {
	t.Helper()
	path := filepath.Join(t.TempDir(), "test.db")
	WriteSQLite(t, path, migrated...)
	return opener(t, func(w []sqldb.Wrapper) (*sqldb.DB, error) { return sqldb.OpenSQLite(t.Context(), path, w...) })
}

// MySQL makes an empty database on the package's MariaDB, or where REDRAIN_TEST_MYSQL_URL says.
// With REDRAIN_TEST_ACROSS_MEMBERS set, its pools use a cluster as those of [AcrossMembers] do.
func MySQL(t testing.TB) Opener {
	t.Helper()
	address := newDatabase(t)
	if os.Getenv("REDRAIN_TEST_ACROSS_MEMBERS") != "" {
		return inTurn(t, address)
	}
	return opener(t, func(w []sqldb.Wrapper) (*sqldb.DB, error) { return sqldb.OpenMySQL(address, w...) })
}

// AcrossMembers makes an empty database on the package's Galera cluster. Each of
// its pools prefers the next member, as nodes do that disagree.
func AcrossMembers(t testing.TB) Opener {
	t.Helper()
	return inTurn(t, SharedGalera(t).NewDatabase(t).URL(0, 1, 2))
}

// inTurn rotates the hosts of a URL by one for each pool.
func inTurn(t testing.TB, address string) Opener {
	members, err := sqldb.MemberURLs(address)
	must(t, err)
	var opened atomic.Int64
	return opener(t, func(w []sqldb.Wrapper) (*sqldb.DB, error) {
		first := int(opened.Add(1)-1) % len(members)
		var hosts []string
		for _, member := range slices.Concat(members[first:], members[:first]) {
			hosts = append(hosts, member.Host)
		}
		rotated := *members[0]
		rotated.Host = strings.Join(hosts, ",")
		return sqldb.OpenMySQL(rotated.String(), w...)
	})
}

// templates holds the bytes of migrated SQLite files, by the owners of their schemas.
var templates sync.Map

// WriteSQLite writes a database that is migrated to schemas. The migrations
// run for the first caller, and later ones get a copy.
func WriteSQLite(t testing.TB, path string, schemas ...sqldb.Schema) {
	t.Helper()
	owners := ""
	for _, schema := range schemas {
		owners += schema.Owner + " "
	}
	if template, ok := templates.Load(owners); ok {
		must(t, os.WriteFile(path, template.([]byte), 0o600))
		return
	}
	db, err := sqldb.OpenSQLite(t.Context(), path)
	must(t, err)
	for _, schema := range schemas {
		err = errors.Join(err, db.Migrate(t.Context(), schema))
	}
	must(t, errors.Join(err, db.Close())) // closing moves the log into the file
	template, err := os.ReadFile(path)
	must(t, err)
	templates.Store(owners, template)
}

func opener(t testing.TB, open func([]sqldb.Wrapper) (*sqldb.DB, error)) Opener {
	return func(wrappers ...sqldb.Wrapper) *sqldb.DB {
		t.Helper()
		db, err := open(wrappers)
		must(t, err)
		t.Cleanup(func() { must(t, db.Close()) })
		return db
	}
}
