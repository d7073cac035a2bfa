package web

import (
	"context"
	"net/http"
	"strings"
)

type privateKey struct{}

// Private marks a request as having come to an address that players do not use.
func Private(r *http.Request) *http.Request {
	return r.WithContext(context.WithValue(r.Context(), privateKey{}, true))
}

// OverHTTPS reports whether a request came by HTTPS, to this server or to any proxy that says so.
func OverHTTPS(r *http.Request) bool {
	return r.TLS != nil || strings.EqualFold(r.Header.Get("X-Forwarded-Proto"), "https")
}

// VisitedURL guesses the players' address from the one that a request came to. It is
// "" for a private one. The sender chooses the answer, so show it to nobody else.
func VisitedURL(r *http.Request) (address PublicURL) {
	scheme := "http://"
	if OverHTTPS(r) {
		scheme = "https://"
	}
	if r.Context().Value(privateKey{}) != nil || address.UnmarshalText([]byte(scheme+r.Host)) != nil {
		return ""
	}
	return address
}
