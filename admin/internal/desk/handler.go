package desk

import (
	"errors"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/redrain/redrain/admin/internal/rest"
	"github.com/redrain/redrain/internal/limit"
)

// Reception tells who has sent a request to the API.
type Reception struct {
	// Desk fails while the database is away, which is answered with 503.
	Desk   func() (*Desk, error)
	Logger *slog.Logger

	failures limit.Throttle
}

// API serves every path under /admin/api. It expects whole paths.
func (h *Reception) API() http.Handler {
	router := rest.NewRouter(apiRoot, apiRoutes())
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		c, err := h.identify(r)
		if err == nil {
			err = router.Serve(w, r, c)
		}
		if err != nil {
			h.problemOf(w, r, router.Pattern(r), err).Write(w)
		}
	})
}

// identify comes before routing, so that a stranger learns nothing of the paths.
func (h *Reception) identify(r *http.Request) (c caller, err error) {
	if session, err := r.Cookie(SessionCookie); err == nil && r.Header.Get("Authorization") == "" {
		return h.identifySession(r, session.Value)
	}
	secret := tokenOf(r)
	if secret == "" {
		return c, refuse(codeUnauthorized, "send an admin token as Authorization: Bearer %s…; redrain admin token add makes one", tokenPrefix)
	}
	if c.desk, err = h.Desk(); err != nil {
		return c, err
	}
	c.actor, err = c.desk.bearerOf(r.Context(), secret)
	return c, err
}

// tokenOf returns "" unless the request has something like an admin token.
func tokenOf(r *http.Request) string {
	scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if secret = strings.TrimSpace(secret); strings.EqualFold(scheme, "Bearer") && strings.HasPrefix(secret, tokenPrefix) {
		return secret
	}
	return ""
}

// identifySession serves the console's scripts. A browser sends its cookie for any site that asks.
func (h *Reception) identifySession(r *http.Request, session string) (c caller, err error) {
	if new(http.CrossOriginProtection).Check(r) != nil {
		return c, refuse(codeForbidden, "a sign-in serves only this server's own pages; others need a token")
	}
	if c.desk, err = h.Desk(); err != nil {
		return c, err
	}
	c.actor, err = c.desk.Door().Identify(r.Context(), session)
	return c, err
}

// problemOf is the one place where errors become HTTP. What it does not know
// is logged, and never shown.
func (h *Reception) problemOf(w http.ResponseWriter, r *http.Request, route string, err error) rest.Problem {
	if p, ok := errors.AsType[rest.Problem](err); ok {
		return p
	}
	if refusal, ok := AsRefusal(err); ok {
		return rest.Problem{Status: refusal.Status(), Code: refusal.Code, Detail: refusal.Detail, Field: refusal.Field}
	}
	if r.Context().Err() == nil && h.failures.Due(time.Now()) {
		h.Logger.Error("an admin request failed", "method", r.Method, "route", route, "request", w.Header().Get("X-Request-Id"), "error", err)
	}
	return rest.Problem{Status: http.StatusServiceUnavailable, Code: "unavailable", Detail: "the server cannot answer now; send the same request again"}
}
