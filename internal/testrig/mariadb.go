package testrig

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/redrain/redrain/internal/sqldb"
)

// MariaDB is a server that holds only made-up data. It is MySQL itself if
// REDRAIN_TEST_MYSQLD names that program.
type MariaDB struct {
	*Process
	// Address is its host and port.
	Address string

	dir       string
	command   []string
	databases atomic.Int64
}

// sharedMariaDB serves all tests of one package, each in a database of its own.
var sharedMariaDB = sync.OnceValues(func() (*MariaDB, error) {
	var flags []string
	if inMemory { // these make a new table cheaper
		flags = []string{"--innodb-file-per-table=0", "--innodb-doublewrite=0", "--innodb-stats-persistent=0"}
	}
	m, err := NewMariaDB("", flags...)
	AtExit(m.Remove)
	return m, err
})

// MySQLURL makes an empty database and returns its address.
func MySQLURL(t testing.TB) string {
	t.Helper()
	address, err := Server(t, "MariaDB", sharedMariaDB).NewDatabase()
	must(t, err)
	return address
}

// StartMySQL starts a durable server on the disk for one test, with an empty
// database at the address. Crash kills it as kill -9 does, and starts it again.
func StartMySQL(t testing.TB) (address string, crash func()) {
	t.Helper()
	m := Server(t, "MariaDB", func() (*MariaDB, error) {
		m, err := NewMariaDB(diskDir)
		t.Cleanup(m.Remove)
		return m, err
	})
	address, err := m.NewDatabase()
	must(t, err)
	m.Stop() // InnoDB cannot recover files that it has never closed
	must(t, m.run())
	return address, func() {
		m.Kill()
		must(t, m.run())
	}
}

// NewMariaDB starts a server in a new folder under parent, with further flags.
// The caller removes it, also after an error.
func NewMariaDB(parent string, flags ...string) (m *MariaDB, err error) {
	m = &MariaDB{}
	mysqld := os.Getenv("REDRAIN_TEST_MYSQLD")
	program, err := FindProgram(cmp.Or(mysqld, "mariadbd"))
	if err != nil {
		return m, err
	}
	if m.dir, err = os.MkdirTemp(parent, "redrain-mariadb-"); err != nil {
		return m, err
	}
	data := filepath.Join(m.dir, "data")
	port, err := FreePort()
	if err := errors.Join(err, os.Mkdir(data, 0o700)); err != nil {
		return m, err
	}
	m.Address = "127.0.0.1:" + port
	m.command = []string{
		program, "--no-defaults", "--datadir=" + data, "--tmpdir=" + m.dir, "--socket=" + filepath.Join(m.dir, "socket"),
		"--bind-address=127.0.0.1", "--port=" + port, "--max-connections=500",
	}
	if os.Geteuid() == 0 {
		m.command = append(m.command, "--user=root")
	}
	if mysqld == "" {
		m.command = append(m.command, "--skip-grant-tables", "--innodb-log-file-size=16M") // without accounts it needs no installing
	} else {
		if output, err := exec.Command(program, append(m.command[1:], "--initialize-insecure")...).CombinedOutput(); err != nil {
			return m, fmt.Errorf("%w: %s", err, output)
		}
		m.command = append(m.command, "--loose-mysqlx=OFF")
	}
	m.command = append(m.command, flags...)
	return m, m.run()
}

// NewDatabase makes an empty database and returns its URL.
func (m *MariaDB) NewDatabase() (string, error) {
	name := fmt.Sprint("test", m.databases.Add(1))
	return m.url(name), m.exec("CREATE DATABASE " + name)
}

// Remove kills the server and deletes its data.
func (m *MariaDB) Remove() { remove(m.Process, m.dir) }

func (m *MariaDB) url(database string) string { return "mysql://root@" + m.Address + "/" + database }

func (m *MariaDB) run() (err error) {
	if m.Process, err = Start(exec.Command(m.command[0], m.command[1:]...)); err != nil {
		return err
	}
	return m.Await(func() error { return m.exec("SELECT 1") })
}

func (m *MariaDB) exec(statement string) error {
	db, err := sqldb.OpenMySQL(m.url("information_schema"))
	if err != nil {
		return err
	}
	_, err = db.ExecContext(context.Background(), statement)
	return errors.Join(err, db.Close())
}
