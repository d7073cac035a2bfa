package api

import (
	"context"
	"errors"
	"net/http"
)

const drawsPath = "/v1/draws"

// errPassedOn says that another node has answered a draw, and counted it.
var errPassedOn = errors.New("passed on")

type forwardedKey struct{}

// Forwarded serves draws that another node has passed on. They are never passed
// on again, and their address, which that node has limited, is not the player's.
func Forwarded(api http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r = r.Clone(context.WithValue(r.Context(), forwardedKey{}, true))
		r.URL.Path, r.URL.RawPath = drawsPath, ""
		api.ServeHTTP(w, r)
	})
}

func wasForwarded(r *http.Request) bool { return r.Context().Value(forwardedKey{}) != nil }

// passOn reports whether the player's own node has answered. It comes before
// the player's limit, so that one node counts all their draws.
func (s *server) passOn(w http.ResponseWriter, r *http.Request, player string) (answered, inDoubt bool) {
	if s.Forward == nil || r.URL.Path != drawsPath || wasForwarded(r) {
		return false, false
	}
	return s.Forward(w, r, player)
}
