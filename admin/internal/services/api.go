package services

import (
	"context"
	"crypto/sha256"
	"errors"
	"log/slog"
	"math"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/auth"
	"github.com/redrain/redrain/admin/internal/rest"
	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/limit"
	"github.com/redrain/redrain/internal/web"
	"github.com/redrain/redrain/lottery"
)

// API serves every path under /admin/api. It expects whole paths.
type API struct {
	// Services fails while the database is away, which is answered with 503.
	Services func() (*All, error)
	Now      func() time.Time
	Logger   *slog.Logger
	// PublicURL is an origin of the console's scripts.
	PublicURL web.PublicURL

	failures limit.Throttle
}

// patterns names a failed request's route in the log, also while no services are open.
var patterns = sync.OnceValue(new(All).newRouter)

// ServeHTTP identifies the caller before it routes, so that an unknown caller cannot tell which paths exist.
func (a *API) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	s, actor, err := a.identify(r)
	if err == nil {
		err = s.router().Serve(w, r, actor)
	}
	if err != nil {
		a.problemOf(w, r, patterns().Pattern(r), err).Write(w)
	}
}

// identify takes a token or, from the console's scripts, a session's cookie.
func (a *API) identify(r *http.Request) (s *All, actor action.Actor, err error) {
	identify, secret := (*auth.Sessions).IdentifyToken, tokenOf(r)
	if cookie, err := r.Cookie(auth.SessionCookie); err == nil && r.Header.Get("Authorization") == "" {
		// A browser sends its cookie whichever site makes the request.
		if a.PublicURL.CrossOriginProtection().Check(r) != nil {
			return nil, actor, action.Refuse(action.CodeForbidden, "admin:cross_origin", "a sign-in serves only this server's own pages; others need a token")
		}
		identify, secret = (*auth.Sessions).Identify, cookie.Value
	} else if secret == "" {
		return nil, actor, action.Refuse(action.CodeUnauthorized, "admin:no_token", "send an admin token as Authorization: Bearer %s…; redrain admin token add makes one", auth.TokenPrefix)
	}
	if s, err = a.Services(); err == nil {
		actor, err = identify(s.Sessions, r.Context(), secret)
	}
	return s, actor, err
}

// tokenOf returns the request's bearer token, or "" if that cannot be an admin token.
func tokenOf(r *http.Request) string {
	scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if secret = strings.TrimSpace(secret); strings.EqualFold(scheme, "Bearer") && strings.HasPrefix(secret, auth.TokenPrefix) {
		return secret
	}
	return ""
}

// problemOf turns an error into an answer. One that is no refusal is logged, and never shown.
func (a *API) problemOf(w http.ResponseWriter, r *http.Request, route string, err error) rest.Problem {
	if p, ok := errors.AsType[rest.Problem](err); ok {
		return p
	}
	if refusal, ok := action.AsRefusal(err); ok {
		p := rest.Problem{Status: refusal.Status(), Code: refusal.Code, Detail: refusal.Detail, Field: refusal.Field}
		if ofLedger, ok := errors.AsType[*lottery.Refusal](err); ok {
			a.addRemedy(w, &p, ofLedger)
		}
		return p
	}
	if r.Context().Err() == nil && a.failures.Due(time.Now()) {
		a.Logger.Error("an admin request failed", "method", r.Method, "route", route, "request", w.Header().Get("X-Request-Id"), "error", err)
	}
	return rest.Problem{Status: http.StatusServiceUnavailable, Code: "unavailable", Detail: "the server cannot answer now; send the same request again"}
}

// addRemedy says what a refused grant lacks, or how long to wait, as the client API does for a draw.
func (a *API) addRemedy(w http.ResponseWriter, p *rest.Problem, refusal *lottery.Refusal) {
	if refusal.Missing != nil {
		p.Missing = action.DescribeAll(*refusal.Missing, func(item config.ItemCount) rest.MissingItem { return rest.MissingItem(item) })
	}
	if p.RetryAt = refusal.RetryAt.UTC(); !p.RetryAt.IsZero() {
		w.Header().Set("Retry-After", strconv.Itoa(max(1, int(math.Ceil(p.RetryAt.Sub(a.Now()).Seconds())))))
	}
}

const (
	// guardTimeout leaves a scrape most of its time when the database hangs.
	guardTimeout = 2 * time.Second
	// guardMemory is longer than a scraper's interval. A token that was revoked
	// within this time of its last use passes until the database is back.
	guardMemory = 10 * time.Minute
)

// Guard lets through to next only those who may view campaigns. While the
// database is away, which is when metrics matter most, it lets through the
// tokens that it has let through in the last ten minutes.
func (a *API) Guard(next http.Handler) http.Handler { return &guard{API: a, next: next} }

type guard struct {
	*API
	next     http.Handler
	accepted sync.Map // the hash of a token → when it was last let through
}

func (g *guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	if err := g.admit(r); err != nil {
		g.problemOf(w, r, "monitoring", err).Write(w)
		return
	}
	g.next.ServeHTTP(w, r)
}

func (g *guard) admit(r *http.Request) error {
	ctx, cancel := context.WithTimeout(r.Context(), guardTimeout)
	defer cancel()
	_, actor, err := g.identify(r.WithContext(ctx))
	if err == nil {
		err = action.View.Check(actor)
	}
	token := tokenOf(r)
	if action.IsRefusal(err) || token == "" {
		g.accepted.Delete(sha256.Sum256([]byte(token)))
		return err
	}
	// A caller who hangs up makes the check fail too, and must not pass as if the database were away.
	if err != nil && (r.Context().Err() != nil || !g.remembers(token)) {
		return err
	}
	g.accepted.Store(sha256.Sum256([]byte(token)), time.Now())
	return nil
}

func (g *guard) remembers(token string) bool {
	last, known := g.accepted.Load(sha256.Sum256([]byte(token)))
	return known && time.Since(last.(time.Time)) < guardMemory
}
