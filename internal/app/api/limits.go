package api

import (
	"net/http"
	"time"

	"github.com/redrain/redrain/internal/limit"
)

// Limits bound how often clients may ask, and how long they wait. The zero value sets none.
type Limits struct {
	Player, Address limit.Rate
	// Proxies may say in X-Forwarded-For whose request they pass on.
	Proxies limit.Proxies
	// MaxWait is how long a request may queue for the database.
	MaxWait time.Duration
}

// limitAddress leaves a route as it is when addresses have no limit.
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
