package testrig

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/redrain/redrain/internal/sqldb"
)

// sharedMariaDB serves all tests of one package, each in a database of its own.
var sharedMariaDB mariaDB

type mariaDB struct {
	once      sync.Once
	err       error
	dir       string
	url       string // without a database's name
	command   []string
	server    *Process
	databases atomic.Int64
}

// MySQLURL makes an empty database and returns its address.
func MySQLURL(t testing.TB) string {
	t.Helper()
	return sharedMariaDB.newDatabase(t)
}

func (m *mariaDB) newDatabase(t testing.TB) string {
	t.Helper()
	Needs(t, "MariaDB")
	m.once.Do(func() { m.err = m.start() })
	if errors.Is(m.err, exec.ErrNotFound) {
		Missing(t, "MariaDB is not installed: "+m.err.Error())
	}
	if m.err != nil {
		t.Fatal(m.err)
	}
	name := "test" + strconv.FormatInt(m.databases.Add(1), 10)
	if err := m.exec("CREATE DATABASE " + name); err != nil {
		t.Fatal(err)
	}
	return m.url + name
}

func (m *mariaDB) start() error {
	mysqld := os.Getenv("REDRAIN_TEST_MYSQLD") // to run the tests on MySQL itself
	program, err := FindProgram(cmp.Or(mysqld, "mariadbd"))
	if err != nil {
		return err
	}
	if m.dir, err = os.MkdirTemp("", "redrain-mariadb-"); err != nil {
		return err
	}
	if err := os.Mkdir(filepath.Join(m.dir, "data"), 0o700); err != nil {
		return err
	}
	port, err := FreePort()
	if err != nil {
		return err
	}
	m.url = "mysql://root@127.0.0.1:" + port + "/"
	m.command = append([]string{program}, commonFlags(m.dir, port)...)
	if mysqld == "" {
		m.command = append(m.command, "--skip-grant-tables", "--innodb-log-file-size=16M") // without accounts it needs no installing
		return m.run()
	}
	if output, err := exec.Command(program, append(commonFlags(m.dir, port), "--initialize-insecure")...).CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	m.command = append(m.command, "--loose-mysqlx=OFF")
	return m.run()
}

func (m *mariaDB) run() (err error) {
	if m.server, err = Start(exec.Command(m.command[0], m.command[1:]...)); err != nil {
		return err
	}
	return m.server.Await(func() error { return m.exec("SELECT 1") })
}

// StartMySQL starts a server for one test, with an empty database at the
// address. Crash kills it as kill -9 does, and starts it again.
func StartMySQL(t testing.TB) (address string, crash func()) {
	t.Helper()
	m := &mariaDB{}
	t.Cleanup(m.stop)
	address = m.newDatabase(t)
	restart := func(end func()) {
		end()
		if err := m.run(); err != nil {
			t.Fatal(err)
		}
	}
	restart(m.server.Stop) // InnoDB cannot recover files that it has never closed
	return address, func() { restart(m.server.Kill) }
}

func commonFlags(dir, port string) []string {
	flags := []string{
		"--no-defaults", "--datadir=" + filepath.Join(dir, "data"), "--tmpdir=" + dir, "--socket=" + filepath.Join(dir, "socket"),
		"--bind-address=127.0.0.1", "--port=" + port, "--max-connections=500",
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--user=root")
	}
	return flags
}

func (m *mariaDB) exec(statement string) error {
	db, err := sqldb.OpenMySQL(m.url + "information_schema")
	if err != nil {
		return err
	}
	_, err = db.ExecContext(context.Background(), statement)
	return errors.Join(err, db.Close())
}

func (m *mariaDB) stop() {
	if m.server != nil {
		m.server.Kill()
	}
	if err := os.RemoveAll(m.dir); err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
}
