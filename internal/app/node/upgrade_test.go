package node_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/internal/testrig"
)

// contents lists the definitions of a database's tables and their rows, but not when each migration ran.
func contents(t *testing.T, db *sqldb.DB) (lines []string) {
	query := "SELECT name, COALESCE(sql, '') AS definition, type = 'table' AS has_rows FROM sqlite_master"
	if db.DriverName() == "mysql" {
		query = `SELECT table_name AS name, CONCAT_WS(' ', column_name, column_type, column_default) AS definition, ordinal_position = 1 AS has_rows
			FROM information_schema.columns WHERE table_schema = DATABASE()
			UNION SELECT table_name, CONCAT_WS(' ', index_name, seq_in_index, column_name), FALSE FROM information_schema.statistics WHERE table_schema = DATABASE()`
	}
	var parts []struct {
		Name, Definition string
		HasRows          bool `db:"has_rows"`
	}
	apptest.Must(t, db.Select(&parts, query))
	for _, part := range parts {
		if lines = append(lines, part.Name+" "+part.Definition); !part.HasRows || part.Name == "job_leases" {
			continue
		}
		columns := "*"
		if strings.HasSuffix(part.Name, "_migrations") {
			columns = "version_id"
		}
		rows, err := db.Queryx("SELECT " + columns + " FROM " + part.Name)
		apptest.Must(t, err)
		for rows.Next() {
			values, err := rows.SliceScan()
			apptest.Must(t, err)
			lines = append(lines, fmt.Sprintf("%s %q", part.Name, values))
		}
		apptest.Must(t, rows.Err())
	}
	slices.Sort(lines)
	return lines
}

func mysqlContents(t *testing.T, address string) []string {
	db, err := sqldb.OpenMySQL(address)
	apptest.Must(t, err)
	defer db.Close()
	return contents(t, db)
}

// upgrade does what any command does first.
func upgrade(t *testing.T, settings node.Settings) error {
	settings.Now = time.Now
	stores, err := node.OpenStores(t.Context(), settings)
	if err != nil {
		return err
	}
	return stores.Close()
}

// changes matches a MySQL packet that holds a write, perhaps after comments.
var changes = regexp.MustCompile(`(?s)^(?:--[^\n]*\n|\s)*(CREATE|ALTER|DROP|INSERT|UPDATE|DELETE|COMMIT)\b`)

// Each run loses its connections just before the first write that no earlier run has got to.
// So one database passes through every state in which a kill can leave it.
func TestAnUpgradeOfMySQLIsCutAtEveryStatement(t *testing.T) {
	t.Parallel()
	eachRelease(t, func(t *testing.T, dir string) {
		dir = filepath.Join(dir, clusterDir)
		settings := copyCluster(t, dir)
		link := testrig.NewProxy(t, settings.DatabaseURL)
		var mu sync.Mutex
		var write string
		reached := map[string]bool{}
		link.Watch(func(packet []byte) {
			const headerBytes = 5
			statement := string(packet[min(headerBytes, len(packet)):])
			if !changes.MatchString(statement) || strings.Contains(statement, "job_leases") {
				return
			}
			mu.Lock()
			defer mu.Unlock()
			switch {
			case statement != "COMMIT":
				write = statement
			case write != "":
				statement, write = write+"; COMMIT", ""
			default:
				return
			}
			if !reached[statement] {
				reached[statement] = true
				link.Cut()
			}
		})
		cuts := func() int {
			mu.Lock()
			defer mu.Unlock()
			return len(reached)
		}
		for runs := 0; ; runs++ {
			link.Mend()
			err := upgrade(t, node.Settings{DataDir: settings.DataDir, DatabaseURL: link.URL})
			if cuts() == runs { // this one was not cut
				apptest.Must(t, err)
				break
			}
		}
		t.Logf("%d cuts", cuts())

		uncut := testrig.LoadMySQL(t, readFile(t, dir, "mysql.sql.gz"))
		before := mysqlContents(t, uncut)
		apptest.Must(t, upgrade(t, node.Settings{DataDir: t.TempDir(), DatabaseURL: uncut}))
		want := mysqlContents(t, uncut)
		if slices.Equal(before, want) {
			return // this version has no further migration
		}
		if diff := cmp.Diff(want, mysqlContents(t, settings.DatabaseURL)); diff != "" || cuts() == 0 {
			t.Fatalf("after %d cuts the tables differ (-uncut +cut):\n%s", cuts(), diff)
		}
		wantWhole(t, apptest.Start(t, settings), dir)
	})
}

// A kill leaves a database and its log as they are at that moment, so copies of the two stand for it.
func TestAnUpgradeOfFilesIsKilledAtEveryStatement(t *testing.T) {
	t.Parallel()
	eachRelease(t, func(t *testing.T, dir string) {
		for name, schemas := range map[string][]sqldb.Schema{"config.db": configSchemas, "ledger.db": ledgerSchemas} {
			type image struct{ file, log string }
			migrate := func(from image, statement func(path string)) []string {
				path := filepath.Join(t.TempDir(), name)
				apptest.Must(t, os.WriteFile(path, []byte(from.file), 0o600))
				apptest.Must(t, os.WriteFile(path+"-wal", []byte(from.log), 0o600))
				recorder := testrig.Recorder{Before: func(testrig.Statement) { statement(path) }}
				db := recorder.Watch(func(wrappers ...sqldb.Wrapper) *sqldb.DB {
					db, err := sqldb.OpenSQLite(t.Context(), path, wrappers...)
					apptest.Must(t, err)
					return db
				})()
				defer db.Close()
				for _, schema := range schemas {
					apptest.Must(t, db.Migrate(t.Context(), schema))
				}
				return contents(t, db)
			}
			images := map[image]bool{}
			want := migrate(image{file: string(readFile(t, dir, name))}, func(path string) {
				images[image{string(readFile(t, path, "")), string(readFile(t, path+"-wal", ""))}] = true
			})
			for left := range images {
				// The kill may also come while the last commit is being written.
				for _, log := range slices.Compact([]string{left.log, left.log[:max(0, len(left.log)-100)]}) {
					if diff := cmp.Diff(want, migrate(image{left.file, log}, func(string) {})); diff != "" {
						t.Fatalf("%s differs after a kill with %d bytes of log (-whole +killed):\n%s", name, len(log), diff)
					}
				}
			}
			t.Logf("%s passes through %d states", name, len(images))
		}
	})
}

// A backup that is taken after a killed upgrade has a format between two releases, and must fit either engine.
func TestEveryFormatHasTheSameColumnsOnBothEngines(t *testing.T) {
	t.Parallel()
	sqlite, err := sqldb.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "all.db"))
	apptest.Must(t, err)
	defer sqlite.Close()
	mysql := testrig.MySQL(t)()
	columnsAt := func(db *sqldb.DB, schema sqldb.Schema, format int64) map[string][]string {
		apptest.Must(t, db.MigrateTo(t.Context(), schema, format))
		present, err := db.Inspect(t.Context(), db, schema)
		apptest.Must(t, err)
		columns := map[string][]string{}
		for _, table := range present.Kept {
			rows, err := db.Query("SELECT * FROM " + table)
			apptest.Must(t, err)
			columns[table], err = rows.Columns()
			apptest.Must(t, errors.Join(err, rows.Err(), rows.Close()))
			slices.Sort(columns[table])
		}
		return columns
	}
	for _, schema := range slices.Concat(configSchemas, ledgerSchemas) {
		for format := int64(1); format <= schema.Newest(); format++ {
			if diff := cmp.Diff(columnsAt(sqlite, schema, format), columnsAt(mysql, schema, format)); diff != "" {
				t.Errorf("format %d of the %s tables differs (-SQLite +MySQL):\n%s", format, schema.Owner, diff)
			}
		}
	}
}

func TestNothingIsMigratedUnderANodeOfTheFirstRelease(t *testing.T) {
	t.Parallel()
	settings := node.Settings{DataDir: t.TempDir(), DatabaseURL: testrig.LoadMySQL(t, readFile(t, keptStores, "v1/cluster/mysql.sql.gz"))}
	before := mysqlContents(t, settings.DatabaseURL)
	execute(t, settings.DatabaseURL, fmt.Sprintf("INSERT INTO peers VALUES ('old', '', %d)", time.Now().UnixMilli()))
	refused := make(chan error)
	go func() { refused <- upgrade(t, settings) }()
	apptest.Eventually(t, "the node is noticed", func() bool {
		execute(t, settings.DatabaseURL, "UPDATE peers SET seen_at = seen_at + 1")
		select {
		case err := <-refused:
			wantError(t, err, "node old still runs an earlier release")
			return true
		default:
			return false
		}
	})
	execute(t, settings.DatabaseURL, "DELETE FROM peers")
	if diff := cmp.Diff(before, mysqlContents(t, settings.DatabaseURL)); diff != "" {
		t.Errorf("the tables have changed:\n%s", diff)
	}
}
