package monitor

import (
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
)

const (
	requestIDHeader   = "X-Request-Id"
	maxRequestIDBytes = 64
)

// SetRequestID gives the answer an id: the one that a proxy or another node has
// sent, if it is safe to log, and otherwise a new one.
func SetRequestID(w http.ResponseWriter, r *http.Request) {
	id := r.Header[requestIDHeader]
	if len(id) != 1 || !isSafeID(id[0]) {
		id = []string{strconv.FormatUint(rand.Uint64()|1<<63, 16)}
	}
	w.Header()[requestIDHeader] = id
}

// RequestID returns the id that [SetRequestID] gave.
func RequestID(w http.ResponseWriter) string { return w.Header().Get(requestIDHeader) }

func isSafeID(id string) bool {
	const allowed = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_.=:"
	return id != "" && len(id) <= maxRequestIDBytes && strings.Trim(id, allowed) == ""
}
