package admin

import (
	"cmp"
	"errors"
	"log/slog"
	"net/http"
	"strings"

	"github.com/redrain/redrain/admin/internal/rest"
)

// HandlerOptions are what [NewHandler] needs.
type HandlerOptions struct {
	// Desk fails while the database is away, which is answered with 503.
	Desk   func() (*Desk, error)
	Logger *slog.Logger
}

// NewHandler serves every path under /admin. It expects whole paths.
func NewHandler(o HandlerOptions) http.Handler {
	o.Logger = cmp.Or(o.Logger, slog.Default())
	api := &apiHandler{o, rest.NewRouter(apiRoot, apiRoutes())}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		if r.URL.Path == apiRoot || strings.HasPrefix(r.URL.Path, apiRoot+"/") {
			api.ServeHTTP(w, r)
			return
		}
		rest.Problem{Status: http.StatusNotFound, Code: codeNotFound, Detail: "there is no such page; the API is under " + apiRoot}.Write(w)
	})
}

type apiHandler struct {
	HandlerOptions
	router *rest.Router[caller]
}

func (h *apiHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c, err := h.identify(r)
	if err == nil {
		err = h.router.Serve(w, r, c)
	}
	if err != nil {
		h.problemOf(r, err).Write(w)
	}
}

// identify comes before routing, so that a stranger learns nothing of the paths.
func (h *apiHandler) identify(r *http.Request) (c caller, err error) {
	scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if secret = strings.TrimSpace(secret); !strings.EqualFold(scheme, "Bearer") || !strings.HasPrefix(secret, tokenPrefix) {
		return c, refuse(codeUnauthorized, "send an admin token as Authorization: Bearer %s…; redrain admin token add makes one", tokenPrefix)
	}
	if c.desk, err = h.Desk(); err != nil {
		return c, err
	}
	c.actor, err = c.desk.bearerOf(r.Context(), secret)
	return c, err
}

// problemOf is the one place where errors become HTTP. What it does not know
// is logged, and never shown.
func (h *apiHandler) problemOf(r *http.Request, err error) rest.Problem {
	if p, ok := errors.AsType[rest.Problem](err); ok {
		return p
	}
	if refusal, ok := asRefusal(err); ok {
		return rest.Problem{Status: statusOf(refusal.Code), Code: refusal.Code, Detail: refusal.Detail, Field: refusal.Field}
	}
	if r.Context().Err() == nil {
		h.Logger.Error("an admin request failed", "method", r.Method, "route", h.router.Pattern(r), "error", err)
	}
	return rest.Problem{Status: http.StatusServiceUnavailable, Code: "unavailable", Detail: "the server cannot answer now; send the same request again"}
}

func statusOf(code string) int {
	switch code {
	case codeInvalid:
		return http.StatusBadRequest
	case codeUnauthorized:
		return http.StatusUnauthorized
	case codeForbidden:
		return http.StatusForbidden
	case codeNotFound:
		return http.StatusNotFound
	}
	return http.StatusConflict
}
