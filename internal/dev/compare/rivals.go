package main

import (
	"bytes"
	"errors"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/go-chi/chi/v5"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/internal/testrig"
)

// startRival runs a program from PATH, on a free port and in a new folder.
func (l *lab) startRival(name string, flags func(port, dir string) []string) (*server, error) {
	program, err := testrig.FindProgram(name)
	if err != nil {
		return nil, err
	}
	port, portErr := testrig.FreePort()
	dir, dirErr := l.folder()
	if err := errors.Join(portErr, dirErr); err != nil {
		return nil, err
	}
	s := &server{address: "127.0.0.1:" + port}
	if s.Process, err = l.start(exec.CommandContext(l.ctx, program, flags(port, dir)...)); err != nil {
		return nil, err
	}
	return s, s.Await(func() error {
		conn, err := net.Dial("tcp", s.address)
		if err != nil {
			return err
		}
		return conn.Close()
	})
}

// startRedis saves nothing, unless flags say otherwise.
func (l *lab) startRedis(flags ...string) (*server, error) {
	return l.startRival("redis-server", func(port, dir string) []string {
		return append([]string{"--bind", "127.0.0.1", "--port", port, "--dir", dir, "--save", ""}, flags...)
	})
}

// startMariaDB returns a durable server with a buffer pool that holds all of
// a run, and the URL of an empty database on it.
func (l *lab) startMariaDB() (s *server, url string, err error) {
	s, err = l.startRival("mariadbd", func(port, dir string) []string {
		flags := []string{
			"--no-defaults", "--datadir=" + dir, "--socket=" + filepath.Join(dir, "socket"), "--bind-address=127.0.0.1", "--port=" + port,
			"--skip-grant-tables", "--max-connections=500", "--innodb-buffer-pool-size=2G", "--innodb-log-file-size=512M",
		}
		if os.Geteuid() == 0 {
			flags = append(flags, "--user=root")
		}
		return flags
	})
	if err != nil {
		return nil, "", err
	}
	root := "mysql://root@" + s.address + "/"
	return s, root + "compare", s.Await(func() error {
		db, err := sqldb.OpenMySQL(root + "information_schema")
		if err != nil {
			return err
		}
		_, err = db.ExecContext(l.ctx, "CREATE DATABASE compare")
		return errors.Join(err, db.Close())
	})
}

// startConstant runs this program again, so that its CPU time is counted apart.
func (l *lab) startConstant(bodyBytes int) (*server, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return l.startRival(self, func(port, _ string) []string {
		return []string{"--constant", strconv.Itoa(bodyBytes), "--listen", "127.0.0.1:" + port}
	})
}

// serveConstant is the least that net/http and chi can do for a request.
func serveConstant(address string, bodyBytes int) error {
	body := bytes.Repeat([]byte("x"), bodyBytes)
	contentType, length := []string{"application/json"}, []string{strconv.Itoa(bodyBytes)}
	router := chi.NewRouter()
	router.Get("/*", func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Content-Type"], w.Header()["Content-Length"] = contentType, length
		_, _ = w.Write(body) // the client counts what it misses
	})
	return http.ListenAndServe(address, router)
}
