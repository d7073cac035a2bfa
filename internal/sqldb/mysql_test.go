package sqldb_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/internal/testrig"
)

func openMySQL(t *testing.T, address string) *sqldb.DB {
	t.Helper()
	db, err := sqldb.OpenMySQL(address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func TestACommitWhoseReplyIsLostIsNotMadeAgain(t *testing.T) {
	proxy := testrig.NewProxy(t, testrig.MySQLURL(t))
	db := migrated(t, openMySQL(t, proxy.URL))
	proxy.DropReplyTo("\x03COMMIT")
	runs := 0
	err := db.Write(t.Context(), func(tx *sqldb.Tx) error {
		runs++
		return counters.Insert(t.Context(), tx, counter{"a", "b", 1})
	})
	var rows int
	if err == nil || db.GetContext(t.Context(), &rows, "SELECT COUNT(*) FROM counters") != nil || rows != 1 || runs != 1 {
		t.Errorf("got %v after %d runs, with %d rows; want an error, one run and its row", err, runs, rows)
	}
}

func TestADeadlockIsRunAgain(t *testing.T) {
	db := migrated(t, testrig.MySQL(t)())
	if _, err := db.ExecContext(t.Context(), "INSERT INTO counters VALUES ('a', '', 0), ('b', '', 0)"); err != nil {
		t.Fatal(err)
	}
	holding, done := map[string]chan struct{}{"a": make(chan struct{}), "b": make(chan struct{})}, make(chan error)
	for first, second := range map[string]string{"a": "b", "b": "a"} {
		go func() {
			runs := 0
			done <- db.Write(t.Context(), func(tx *sqldb.Tx) error {
				const add = "UPDATE counters SET n = n + 1 WHERE owner = ? AND name = ''"
				if _, err := tx.ExecContext(t.Context(), add, first); err != nil {
					return err
				}
				if runs++; runs == 1 {
					close(holding[first])
					<-holding[second]
				}
				_, err := tx.ExecContext(t.Context(), add, second)
				return err
			})
		}()
	}
	var sum int
	if err := errors.Join(<-done, <-done, db.GetContext(t.Context(), &sum, "SELECT SUM(n) FROM counters")); err != nil || sum != 4 {
		t.Errorf("the sum is %d (%v), want 4", sum, err)
	}
}

func TestTheLocksOfAFrozenNodeAreLetGo(t *testing.T) {
	address := testrig.MySQLURL(t)
	frozen, other := migrated(t, openMySQL(t, address+"?wait_timeout=1")), openMySQL(t, address)
	var seconds int
	if err := other.GetContext(t.Context(), &seconds, "SELECT @@wait_timeout"); err != nil || seconds != 20 {
		t.Errorf("by default they last %d s (%v), want 20", seconds, err)
	}
	insert := func(tx *sqldb.Tx) error { return counters.Insert(t.Context(), tx, counter{"a", "b", 1}) }
	var overtaking error
	err := frozen.Write(t.Context(), func(tx *sqldb.Tx) error {
		err := insert(tx)
		overtaking = other.Write(t.Context(), insert)
		return err
	})
	if err == nil || overtaking != nil {
		t.Errorf("the frozen node got %v, and the other %v", err, overtaking)
	}
}

func TestAMigrationThatWasCutShortRunsAgain(t *testing.T) {
	db := testrig.MySQL(t)()
	for _, crash := range []string{"DELETE FROM test_migrations WHERE version_id = 2", "DELETE FROM test_migrations", "SELECT 1"} {
		if err := db.Migrate(t.Context(), schema(2)); err != nil {
			t.Fatalf("before %s: %v", crash, err)
		}
		if _, err := db.ExecContext(t.Context(), crash); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAReadOnlyDatabaseIsNamedAndLeft(t *testing.T) {
	db := migrated(t, openMySQL(t, testrig.MySQLURL(t)))
	db.SetMaxOpenConns(1)
	db.MustExec("SET SESSION TRANSACTION READ ONLY") // as if a failover had made its server a replica
	insert := func(tx *sqldb.Tx) error { return counters.Insert(t.Context(), tx, counter{"a", "b", 1}) }
	if err := db.Write(t.Context(), insert); err == nil || !strings.Contains(err.Error(), "the database is read-only") {
		t.Errorf("got %v", err)
	}
	if err := db.Write(t.Context(), insert); err != nil {
		t.Errorf("the next write, which needs a new connection, got %v", err)
	}
}

func TestTheSuiteRunsOnTheServerOfAURL(t *testing.T) {
	server := testrig.NewProxy(t, testrig.MySQLURL(t))
	t.Setenv("REDRAIN_TEST_MYSQL_URL", server.URL+"?wait_timeout=7")
	var name string
	t.Run("a test", func(t *testing.T) {
		var option int
		err := testrig.MySQL(t)().QueryRow("SELECT DATABASE(), @@wait_timeout").Scan(&name, &option)
		if err != nil || option != 7 || strings.HasSuffix(server.URL, name) || server.Connections() == 0 {
			t.Errorf("it has the database %s and the option %d (%v), after %d connections", name, option, err, server.Connections())
		}
	})
	var left int
	if err := openMySQL(t, server.URL).Get(&left, "SELECT COUNT(*) FROM information_schema.schemata WHERE schema_name = ?", name); err != nil || left != 0 {
		t.Errorf("its database is left behind (%v)", err)
	}
}

func TestAskingForTLSNeverFallsBack(t *testing.T) {
	address := testrig.MySQLURL(t)
	if err := openMySQL(t, address+"?tls=true").PingContext(t.Context()); err == nil {
		t.Error("a server without a trusted certificate was accepted")
	}
	for option, cause := range map[string]string{"tls-ca=mysql_test.go": "PEM", "charset=gbk": "utf8mb4", "strict=true": "always strict", "autocommit=0": "never be committed"} {
		if _, err := sqldb.OpenMySQL(address + "?" + option); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v", option, err)
		}
	}
}
