package services

import (
	"context"
	"crypto/sha256"
	"net/http"
	"sync"
	"time"

	"github.com/redrain/redrain/admin/internal/action"
)

const (
	// guardTimeout leaves a scrape most of its time when the database hangs.
	guardTimeout = 2 * time.Second
	// guardMemory is longer than a scraper's interval. It also bounds how long a
	// token that was revoked while unused can pass during an outage.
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
