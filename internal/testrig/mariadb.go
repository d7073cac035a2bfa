package testrig

import (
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
	server    *Process
	databases atomic.Int64
}

// MySQLURL makes an empty database and returns its address.
func MySQLURL(t testing.TB) string {
	t.Helper()
	m := &sharedMariaDB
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
	program, err := FindProgram("mariadbd")
	if err != nil {
		return err
	}
	if m.dir, err = os.MkdirTemp("", "redrain-mariadb-"); err != nil {
		return err
	}
	port, err := FreePort()
	if err != nil {
		return err
	}
	m.url = "mysql://root@127.0.0.1:" + port + "/"
	if m.server, err = Start(exec.Command(program, mariaDBFlags(m.dir, port)...)); err != nil {
		return err
	}
	return m.server.Await(func() error { return m.exec("SELECT 1") })
}

// mariaDBFlags starts a server without accounts, which needs no installing.
func mariaDBFlags(dir, port string) []string {
	flags := []string{
		"--no-defaults", "--datadir=" + dir, "--tmpdir=" + dir, "--socket=" + filepath.Join(dir, "socket"),
		"--bind-address=127.0.0.1", "--port=" + port, "--skip-grant-tables",
		"--innodb-log-file-size=16M", "--max-connections=500",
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
