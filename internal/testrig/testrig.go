// Package testrig gives tests real parts: databases of their own, servers on
// loopback and the corpus of real files.
//
// With -short a run needs only Go: a test that asks for any other part is
// skipped. Without it, a test whose part is missing is skipped, or fails when
// the variable CI is set.
package testrig

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/redrain/redrain/internal/sqldb"
)

// Main runs a package's tests and then stops the servers that they started.
func Main(m *testing.M) {
	defer sharedMariaDB.stop()
	defer sharedRedis.stop()
	m.Run()
}

// Needs says that a test needs a part besides Go, and so skips it under -short.
func Needs(t testing.TB, part string) {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out what needs " + part)
	}
}

// Missing skips a test for want of a part, or fails it in a full run in CI.
func Missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") != "" && !testing.Short() {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// Corpus returns the path of a real file, such as "pois/stations.csv".
func Corpus(t testing.TB, name string) string {
	t.Helper()
	Needs(t, "the corpus")
	dir := os.Getenv("REDRAIN_TEST_CORPUS")
	if dir == "" {
		Missing(t, "REDRAIN_TEST_CORPUS does not name a folder of real files")
	}
	return filepath.Join(dir, filepath.FromSlash(name))
}

// Opener returns a new pool on one test database, as another process would have.
type Opener func(...sqldb.Wrapper) *sqldb.DB

// EachDatabase runs test on an empty SQLite database and on an empty MySQL one.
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

// SQLite makes an empty database in a temporary folder.
func SQLite(t testing.TB) Opener {
	t.Helper()
	path := filepath.Join(t.TempDir(), "test.db")
	return opener(t, func(w []sqldb.Wrapper) (*sqldb.DB, error) { return sqldb.OpenSQLite(t.Context(), path, w...) })
}

// MySQL makes an empty database on the package's MariaDB.
func MySQL(t testing.TB) Opener {
	t.Helper()
	address := MySQLURL(t)
	return opener(t, func(w []sqldb.Wrapper) (*sqldb.DB, error) { return sqldb.OpenMySQL(address, w...) })
}

func opener(t testing.TB, open func([]sqldb.Wrapper) (*sqldb.DB, error)) Opener {
	return func(wrappers ...sqldb.Wrapper) *sqldb.DB {
		t.Helper()
		db, err := open(wrappers)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() {
			if err := db.Close(); err != nil {
				t.Error(err)
			}
		})
		return db
	}
}
