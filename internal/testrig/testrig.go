// Package testrig gives tests real parts: databases of their own, servers on
// loopback and the corpus of real files.
//
// With -short a run needs only Go: a test that asks for any other part is
// skipped. Without it, a test whose part is missing is skipped, or fails when
// the variable CI is set.
package testrig

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"sync"
	"testing"

	"github.com/redrain/redrain/internal/sqldb"
)

var (
	// diskDir is the usual temporary folder, whatever Main makes of TMPDIR.
	diskDir = os.TempDir()
	// inMemory says that Main has moved TMPDIR into memory.
	inMemory bool
	// migrated are the schemas that a new SQLite database starts with.
	migrated []sqldb.Schema

	stopsMu sync.Mutex
	stops   []func()
)

// Main runs a package's tests and then stops the servers that they share.
// Each database of [SQLite] starts with the tables of schemas.
//
// Most of the cost of a new database is its syncs, so temporary files go to
// memory where the system has room, unless TMPDIR is set. Benchmarks get
// neither that nor the lazier garbage collector.
func Main(m *testing.M, schemas ...sqldb.Schema) {
	flag.Parse()
	migrated = schemas
	if flag.Lookup("test.bench").Value.String() == "" {
		debug.SetGCPercent(300)
		if dir, err := memoryDir(); err == nil {
			defer func() { _ = os.RemoveAll(dir) }() // or else the next run does
			inMemory = os.Getenv("TMPDIR") == "" && os.Setenv("TMPDIR", dir) == nil
		}
	}
	m.Run()
	for _, stop := range stops {
		stop()
	}
}

// AtExit has [Main] stop something that a package's tests share.
func AtExit(stop func()) {
	stopsMu.Lock()
	defer stopsMu.Unlock()
	stops = append(stops, stop)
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

// Server returns the server that start gives. It skips the test under -short,
// and takes [exec.ErrNotFound] for a missing part.
func Server[T any](t testing.TB, name string, start func() (T, error)) T {
	t.Helper()
	Needs(t, name)
	server, err := start()
	if errors.Is(err, exec.ErrNotFound) {
		Missing(t, name+" is not installed: "+err.Error())
	}
	must(t, err)
	return server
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

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
