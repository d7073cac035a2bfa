package api

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/redrain/redrain/internal/app/token"
	"github.com/redrain/redrain/internal/limit"
	"github.com/redrain/redrain/internal/pressure"
)

const (
	// ledgerTimeout is how long a player waits before they are told to try again.
	ledgerTimeout = 15 * time.Second
	// While shedding, queues are cut to what keeps the database busy: for draws, two full batches.
	drawsWhileShedding = 512
	queueWhileShedding = 64
)

// Limits bound how often clients may ask, and how long they wait. The zero value sets none.
type Limits struct {
	Player, Address limit.Rate
	// Guests is the rate of new guests from one address.
	Guests limit.Rate
	// Proxies may say in X-Forwarded-For whose request they pass on.
	Proxies limit.Proxies
	// MaxWait is how long a request may queue for the database.
	MaxWait time.Duration
}

// gates bound the requests that wait for the database. Draws wait in the ledger's own queue.
type gates struct{ reads, qrCodes, collections, callbacks, catchingUp *limit.Gate }

// newGates keeps reads below the size of the connection pool, so that draws and the collector
// find a connection. Collections may exceed it, since they hold none while they wait for WeChat.
func newGates(maxWait time.Duration) gates {
	return gates{
		reads: limit.NewGate(10, 1024, maxWait), qrCodes: limit.NewGate(2, 256, maxWait),
		collections: limit.NewGate(64, 256, maxWait), callbacks: limit.NewGate(8, 256, maxWait),
		catchingUp: limit.NewGate(1024, 0, 0),
	}
}

// call is a request from a player whose token has been checked.
type call struct {
	*http.Request
	Backend
	ctx    context.Context
	player token.Player
	// mayHaveDrawn says that this draw was forwarded to another node, which gave no answer.
	mayHaveDrawn bool
}

// withPlayer checks the token and the rate limits. It forwards a draw before the
// player's limit, so that one node counts all their draws.
func (s *server) withPlayer(next func(http.ResponseWriter, call) error) handler {
	return s.limitAddress(func(w http.ResponseWriter, r *http.Request) error {
		text, sent := bearerToken(r)
		if !sent {
			return unauthorized("send the player's token as Authorization: Bearer <token>")
		}
		backend, err := s.Backend()
		if err != nil {
			return err
		}
		player, err := backend.Tokens.Verify(text)
		if err != nil {
			return unauthorized(err.Error())
		}
		var answered, mayHaveDrawn bool
		if s.Forward != nil && r.URL.Path == drawsPath && !wasForwarded(r) {
			if answered, mayHaveDrawn = s.Forward(w, r, player.ID); answered {
				return errForwarded
			}
		}
		if err := s.take(s.players, player.ID, "player"); err != nil && mayHaveDrawn { // a 429 would promise that the key is unused
			return errOwnerSilent
		} else if err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(r.Context(), ledgerTimeout)
		defer cancel()
		w.Header()["Cache-Control"] = noStore
		return next(w, call{r, backend, ctx, player, mayHaveDrawn})
	})
}

func bearerToken(r *http.Request) (text string, sent bool) {
	scheme, text, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.TrimSpace(text), strings.EqualFold(scheme, "Bearer")
}

// limitAddress adds nothing to a route when addresses have no limit.
func (s *server) limitAddress(next handler) handler {
	if s.addresses == nil {
		return next
	}
	return func(w http.ResponseWriter, r *http.Request) error {
		if wasForwarded(r) {
			return next(w, r)
		}
		if err := s.take(s.addresses, s.Limits.Proxies.Client(r), "address"); err != nil {
			return err
		}
		return next(w, r)
	}
}

func (s *server) take(limiter *limit.Limiter, key, who string) error {
	now := s.Now()
	wait := limiter.Take(key, now)
	if wait == 0 {
		return nil
	}
	return &problem{
		Status: http.StatusTooManyRequests, Code: "rate_limited",
		Detail: "this " + who + " has sent too many requests", RetryAt: now.Add(wait).UTC(),
	}
}

// admitDraw drops a draw under overload, before any work is spent on its token or body.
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

// gated serves a player through a gate. Only a valid token gets a place in its queue.
func (s *server) gated(gate *limit.Gate, next func(http.ResponseWriter, call) error) handler {
	serve := s.withPlayer(func(w http.ResponseWriter, c call) error {
		if err := gate.Enter(c.ctx); err != nil {
			return err
		}
		leave := sync.OnceFunc(gate.Leave)
		defer leave()
		return next(leavingWriter{w, leave}, c)
	})
	return func(w http.ResponseWriter, r *http.Request) error {
		if s.sheds(gate) {
			return errOverloaded
		}
		return serve(w, r)
	}
}

// sheds reports whether a request for a gate is dropped under overload.
func (s *server) sheds(gate *limit.Gate) bool {
	state := s.Pressure.State()
	return state.Refuses() || state.Step == pressure.Shed && gate.Waiting() >= queueWhileShedding
}

// leavingWriter leaves the gate when the answer begins, so that a slow reader holds no slot.
type leavingWriter struct {
	http.ResponseWriter
	leave func()
}

func (w leavingWriter) WriteHeader(status int) {
	w.leave()
	w.ResponseWriter.WriteHeader(status)
}
