package desk

import (
	"context"
	"net/http"
	"sync"
	"time"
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
func (h *Reception) Guard(next http.Handler) http.Handler { return &guard{Reception: h, next: next} }

type guard struct {
	*Reception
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
	ctx, cancel := context.WithTimeout(r.Context(), guardPatience)
	defer cancel()
	c, err := g.identify(r.WithContext(ctx))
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
