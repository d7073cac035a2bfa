package api

import (
	"net/http"
	"sync"
	"time"

	"github.com/redrain/redrain/internal/limit"
	"github.com/redrain/redrain/internal/pressure"
)

// While shedding, lines are cut to what keeps the database busy: for draws, two full batches.
const (
	drawsWhileShedding = 512
	lineWhileShedding  = 64
)

var refreshAfterSeconds = [...]int64{pressure.Normal: 5, pressure.SlowRefresh: 15, pressure.OlderCounts: 30, pressure.Shed: 30}

// gates bound all that waits for the database, other than draws in the ledger's queue.
type gates struct{ reads, pictures, collections, callbacks, catchingUp *limit.Gate }

// newGates keeps reads below the size of the pool, so that draws and the collector find a connection.
// Collections may outnumber it, since they hold none while they wait for WeChat.
func newGates(maxWait time.Duration) gates {
	return gates{
		reads: limit.NewGate(10, 1024, maxWait), pictures: limit.NewGate(2, 256, maxWait),
		collections: limit.NewGate(64, 256, maxWait), callbacks: limit.NewGate(8, 256, maxWait),
		catchingUp: limit.NewGate(1024, 0, 0),
	}
}

// errOverloaded is encoded once, since a flood is answered with little else.
var errOverloaded = problem{
	Status: http.StatusServiceUnavailable, Code: "overloaded", Detail: "the server is too busy, and did nothing; send the same request again",
}.encoded()

// admitDraw drops a draw before its token or its body has cost anything.
func (s *server) admitDraw(next handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		state := s.Pressure.State()
		if state.Refuses() {
			return errOverloaded
		}
		if backend, err := s.Backend(); err == nil {
			if waiting, full := backend.Ledger.Queued(); full || state.Step == pressure.Shed && waiting >= drawsWhileShedding {
				s.Pressure.Dropped()
				return errOverloaded
			}
		}
		return next(w, r)
	}
}

// inTurn serves a player through a gate. Only a known player gets a place in its line.
func (s *server) inTurn(gate *limit.Gate, next func(http.ResponseWriter, call) error) handler {
	serve := s.withPlayer(func(w http.ResponseWriter, c call) error {
		if err := gate.Enter(c.ctx); err != nil {
			return err
		}
		leave := sync.OnceFunc(gate.Leave)
		defer leave()
		return next(leavingWriter{w, leave}, c)
	})
	return func(w http.ResponseWriter, r *http.Request) error {
		if state := s.Pressure.State(); state.Refuses() || state.Step == pressure.Shed && gate.Waiting() >= lineWhileShedding {
			return errOverloaded
		}
		return serve(w, r)
	}
}

// leavingWriter ends a turn as the answer begins, so that a client who reads slowly holds none.
type leavingWriter struct {
	http.ResponseWriter
	leave func()
}

func (w leavingWriter) WriteHeader(status int) {
	w.leave()
	w.ResponseWriter.WriteHeader(status)
}
