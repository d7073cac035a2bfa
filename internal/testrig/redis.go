package testrig

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
)

// Redis is one server that a test started.
type Redis struct {
	*Process
	*redis.Client
	// Address is its host and port.
	Address string

	port, busPort, dir string
}

// StartRedis starts a single server, with further flags, for one test.
func StartRedis(t testing.TB, flags ...string) *Redis {
	t.Helper()
	Needs(t, "Redis")
	server, err := startRedis(flags...)
	t.Cleanup(server.stop)
	requireRedis(t, err)
	return server
}

// URL returns the server's address as --redis takes it.
func (r *Redis) URL() string { return "redis://" + r.Address }

func requireRedis(t testing.TB, err error) {
	t.Helper()
	if errors.Is(err, exec.ErrNotFound) {
		Missing(t, "Redis is not installed: "+err.Error())
	}
	if err != nil {
		t.Fatal(err)
	}
}

func startRedis(flags ...string) (r *Redis, err error) {
	r = &Redis{}
	program, err := FindProgram("redis-server")
	if err != nil {
		return r, err
	}
	if r.dir, err = os.MkdirTemp("", "redrain-redis-"); err != nil {
		return r, err
	}
	if r.port, err = FreePort(); err != nil {
		return r, err
	}
	if r.busPort, err = FreePort(); err != nil {
		return r, err
	}
	r.Address = "127.0.0.1:" + r.port
	flags = append([]string{"--bind", "127.0.0.1", "--port", r.port, "--cluster-port", r.busPort, "--dir", r.dir, "--save", ""}, flags...)
	if r.Process, err = Start(exec.Command(program, flags...)); err != nil {
		return r, err
	}
	r.Client = redis.NewClient(&redis.Options{Addr: r.Address, DialerRetries: 1, MaxRetries: -1})
	return r, r.Await(func() error {
		if !strings.Contains(r.Output(), "Ready to accept") {
			return errors.New("it is starting")
		}
		return r.Ping(context.Background()).Err()
	})
}

func (r *Redis) stop() {
	if r.Process != nil {
		r.Kill()
		_ = r.Close() // its server has gone
	}
	_ = os.RemoveAll(r.dir) // a temporary folder
}
