package services

import (
	"context"
	"crypto/sha256"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/redrain/redrain/admin/internal/auth"
)

// The token may have been revoked since it last came.
func TestAnUncheckedTokenPassesOnlyIfRecentAndStillWaiting(t *testing.T) {
	const token = auth.TokenPrefix + "scraper"
	hungUp, hangUp := context.WithCancel(t.Context())
	hangUp()
	for name, c := range map[string]struct {
		ctx  context.Context
		ago  time.Duration
		want int
	}{
		"recent":   {t.Context(), time.Minute, http.StatusOK},
		"long ago": {t.Context(), time.Hour, http.StatusServiceUnavailable},
		"hung up":  {hungUp, time.Minute, http.StatusServiceUnavailable},
	} {
		away := API{Services: func() (*All, error) { return nil, errors.New("no answer") }, Logger: slog.New(slog.DiscardHandler)}
		g := away.Guard(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})).(*guard)
		g.accepted.Store(sha256.Sum256([]byte(token)), time.Now().Add(-c.ago))
		request, answer := httptest.NewRequestWithContext(c.ctx, http.MethodGet, "/metrics", nil), httptest.NewRecorder()
		request.Header.Set("Authorization", "Bearer "+token)
		if g.ServeHTTP(answer, request); answer.Code != c.want {
			t.Errorf("%s: got %d, want %d", name, answer.Code, c.want)
		}
	}
}
