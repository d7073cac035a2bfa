// Package api serves the client API, which openapi.json describes. The map is
// answered from a leased generation and the collector's snapshot; only draws
// and a player's own routes reach the ledger.
package api

import (
	"context"
	_ "embed" // for the description
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/redrain/redrain/cache"
	"github.com/redrain/redrain/collector"
	"github.com/redrain/redrain/internal/app/monitor"
	"github.com/redrain/redrain/internal/app/token"
	"github.com/redrain/redrain/internal/limit"
	"github.com/redrain/redrain/internal/pressure"
	"github.com/redrain/redrain/lottery"
)

//go:embed openapi.json
var description []byte

// Options hand the API its neighbours.
type Options struct {
	Cache     *cache.Cache[*View]
	Collector *collector.Collector
	// Backend fails while the database has not been reached.
	Backend func() (Backend, error)
	// Draining, if set, reports that the node is about to stop.
	Draining func() bool
	// Forward, if set, may let another node answer a draw. If none has, inDoubt says that one may yet have made it.
	Forward  func(w http.ResponseWriter, r *http.Request, player string) (answered, inDoubt bool)
	Limits   Limits
	Pressure *pressure.Governor
	Monitor  *monitor.Monitor
	Now      func() time.Time
	Logger   *slog.Logger
}

// Backend is what a player's requests need.
type Backend struct {
	Ledger *lottery.Ledger
	Tokens *token.Keyring
	// WeChat is nil unless the server is set up to pay through it.
	WeChat *lottery.WeChat
}

type server struct {
	Options
	players, addresses         *limit.Limiter
	gates                      gates
	searches                   sync.Pool
	failures, refusedCallbacks limit.Throttle
}

// New returns the router of the client API.
func New(options Options) *chi.Mux {
	s := &server{
		Options: options, searches: sync.Pool{New: func() any { return newSearch() }},
		players: limit.New(options.Limits.Player), addresses: limit.New(options.Limits.Address), gates: newGates(options.Limits.MaxWait),
	}
	r := chi.NewRouter()
	r.Use(allowAnyOrigin)
	r.NotFound(s.handle("none", noSuchRoute))
	r.MethodNotAllowed(s.handle("none", wrongMethod(r)))

	read := func(path string, h handler) {
		r.Get(path, s.handle(path, h))
		r.Head(path, s.handle(path, h))
	}
	post := func(path string, h handler) { r.Post(path, s.handle(path, h)) }
	read("/healthz", alive)
	read("/readyz", s.ready)
	read("/openapi.json", describe)

	read("/v1/nearby", s.limitAddress(s.nearby))
	read("/v1/districts", s.withView(s.districts))
	read("/v1/districts/{id}", s.withView(s.districtByID))
	read("/v1/district", s.withView(s.districtAt))
	read("/v1/campaigns", s.withView(s.campaigns))

	post(drawsPath, s.admitDraw(s.withPlayer(s.draw)))
	read("/v1/me/draw", s.inTurn(s.gates.reads, drawByKey))
	read("/v1/me/awards", s.inTurn(s.gates.reads, awards))
	read("/v1/me/awards/{id}", s.inTurn(s.gates.reads, award))
	read("/v1/me/awards/{id}/qr", s.inTurn(s.gates.pictures, couponQR))
	read("/v1/me/tries", s.inTurn(s.gates.reads, s.tries))
	read("/v1/me/items", s.inTurn(s.gates.reads, items))
	post("/v1/me/awards/{id}/collect", s.inTurn(s.gates.collections, s.collect))
	post("/v1/wechat/notify", s.weChatCallback)
	return r
}

// handler returns an error in place of an answer; handle turns it into HTTP.
type handler func(http.ResponseWriter, *http.Request) error

func (s *server) handle(pattern string, h handler) http.HandlerFunc {
	route, logEach := s.Monitor.Route(pattern), s.Logger.Enabled(context.Background(), slog.LevelDebug)
	return func(w http.ResponseWriter, r *http.Request) {
		start, outcome := time.Now(), "ok"
		switch err := h(w, r); {
		case err == nil:
			route.Answered(start)
		case errors.Is(err, errPassedOn):
			outcome = "passed_on"
		default:
			p := s.problemOf(w, r, err)
			outcome = p.Code
			route.Refused(p.Code)
			p.write(w, s.Now())
			route.Answered(start)
		}
		if logEach { // by its pattern and code: the query and the detail may tell where a player is
			s.Logger.Debug("answered", "route", pattern, "request", monitor.RequestID(w), "outcome", outcome, "ms", time.Since(start).Seconds()*1000)
		}
	}
}

func alive(w http.ResponseWriter, _ *http.Request) error {
	return writeBody(w, []byte(`{"status":"ok"}`+"\n"))
}

func (s *server) ready(w http.ResponseWriter, r *http.Request) error {
	if s.Draining != nil && s.Draining() {
		return unavailable("this node is about to stop")
	}
	if err := s.inView(func(*View) error { return nil }); err != nil {
		return err
	}
	return alive(w, r)
}

func describe(w http.ResponseWriter, _ *http.Request) error { return writeBody(w, description) }
