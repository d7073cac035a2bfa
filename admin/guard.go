package admin

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/redrain/redrain/admin/internal/rest"
)

const (
	// guardPatience leaves a scrape most of its time when the database hangs.
	guardPatience = 2 * time.Second
	// guardMemory outlasts a scraper's interval, and forgets a token that was revoked while out of use.
	guardMemory = 10 * time.Minute
)

// Guard lets through to next only those who may view campaigns. While the
// database is away, which is when metrics matter most, it lets through the
// tokens that it has let through in the last ten minutes.
func Guard(o HandlerOptions, next http.Handler) http.Handler {
	o.Logger = cmp.Or(o.Logger, slog.Default())
	return &guard{api: apiHandler{o, rest.NewRouter[caller](apiRoot, nil), http.NewCrossOriginProtection()}, next: next}
}

type guard struct {
	api      apiHandler
	next     http.Handler
	accepted sync.Map // the hash of a token → when it was last let through
}

func (g *guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	if err := g.admit(r); err != nil {
		g.api.problemOf(w, r, err).Write(w)
		return
	}
	g.next.ServeHTTP(w, r)
}

func (g *guard) admit(r *http.Request) error {
	ctx, cancel := context.WithTimeout(r.Context(), guardPatience)
	defer cancel()
	c, err := g.api.identify(r.WithContext(ctx))
	if err == nil {
		err = c.actor.require(view)
	}
	token := tokenOf(r)
	if _, refused := AsRefusal(err); refused || token == "" {
		g.accepted.Delete(hashToken(token))
		return err
	}
	// A caller who hangs up also fails the check, though the database is there.
	if err != nil && (r.Context().Err() != nil || !g.remembers(token)) {
		return err
	}
	g.accepted.Store(hashToken(token), time.Now())
	return nil
}

func (g *guard) remembers(token string) bool {
	last, known := g.accepted.Load(hashToken(token))
	return known && time.Since(last.(time.Time)) < guardMemory
}
