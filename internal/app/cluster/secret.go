// Package cluster is how nodes talk to each other: under one secret, on routes
// below /cluster.
package cluster

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	// Root is the path of all routes between nodes.
	Root = "/cluster"

	secretHeader = "Redrain-Cluster-Secret"
	// admittedHeader tells a node's own answer from a proxy's, or from the guard's refusal.
	admittedHeader = "Redrain-Node"
	minSecretBytes = 16
)

// Secret is what all nodes of a cluster share.
type Secret string

// Check refuses a secret that can be guessed.
func (s Secret) Check() error {
	if len(s) < minSecretBytes {
		return fmt.Errorf("--cluster-secret needs at least %d bytes, the same on every node; `openssl rand -hex 32` makes one", minSecretBytes)
	}
	return nil
}

// digest is what the header carries, so that a secret may hold any bytes.
func (s Secret) digest() string { return fmt.Sprintf("%x", sha256.Sum256([]byte(s))) }

// Guard lets through only requests that carry the secret. An empty secret lets none through.
func (s Secret) Guard(next http.Handler) http.Handler {
	digest := []byte(s.digest())
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s == "" || subtle.ConstantTimeCompare([]byte(r.Header.Get(secretHeader)), digest) != 1 {
			http.Error(w, "both nodes need the same --cluster-secret", http.StatusUnauthorized)
			return
		}
		w.Header().Set(admittedHeader, "1")
		next.ServeHTTP(w, r)
	})
}

// Client sends the secret with every request. It follows no redirect and uses
// no proxy, so that the secret goes only where it was sent.
func (s Secret) Client() *http.Client {
	transport := &http.Transport{
		DialContext: (&net.Dialer{Timeout: time.Second}).DialContext, TLSHandshakeTimeout: 3 * time.Second,
		MaxIdleConnsPerHost: 256, IdleConnTimeout: time.Minute, DisableCompression: true,
	}
	return &http.Client{
		Transport:     signing{transport, s.digest()},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

type signing struct {
	*http.Transport
	digest string
}

func (s signing) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set(secretHeader, s.digest)
	return s.Transport.RoundTrip(r)
}

// ParseAddress normalises a node's URL, so that one node has one spelling.
func ParseAddress(text string) (string, error) {
	const maxBytes = 255
	u, err := url.Parse(strings.TrimSpace(text))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil || u.RawQuery+u.Fragment != "" ||
		net.ParseIP(u.Hostname()).IsUnspecified() || len(text) > maxBytes {
		return "", errors.New("must be an address at which other nodes reach a node, such as http://node-1:8080")
	}
	return strings.TrimRight(u.String(), "/"), nil
}
