package api

import (
	"encoding/json"
	"net/http"
	"strconv"
	"strings"

	"github.com/redrain/redrain/collector"
	"github.com/redrain/redrain/internal/cork"
)

// Header values that all answers share, and nothing may change in place.
var (
	jsonType       = []string{"application/json"}
	problemType    = []string{"application/problem+json"}
	noCache        = []string{"no-cache"}
	oneSecond      = []string{"1"}
	anyOrigin      = []string{"*"}
	exposedHeaders = []string{"ETag, Retry-After, X-Request-Id"}
)

func writeJSON[Body any](w http.ResponseWriter, body Body) error {
	text, err := json.Marshal(body)
	if err != nil {
		return err
	}
	return writeBody(w, append(text, '\n'))
}

func writeBody(w http.ResponseWriter, body []byte) error {
	send(w, http.StatusOK, jsonType, body)
	return nil
}

func send(w http.ResponseWriter, status int, contentType []string, body []byte) {
	describeBody(w.Header(), contentType, body)
	w.WriteHeader(status)
	_, _ = w.Write(body) // a client that has gone cannot be told
}

func describeBody(header http.Header, contentType []string, body []byte) {
	header["Content-Type"], header["Content-Length"] = contentType, []string{strconv.Itoa(len(body))}
}

// writeTagged answers 304 to a client that has the answer already.
func writeTagged(w http.ResponseWriter, r *http.Request, answer collector.Answer) error {
	header := w.Header()
	header["Cache-Control"] = noCache
	if answer.ETag != "" {
		header["Etag"] = []string{answer.ETag}
		known := strings.Join(r.Header["If-None-Match"], ",")
		if strings.HasSuffix(known, "*") || strings.Contains(known, strings.TrimPrefix(answer.ETag, "W/")) {
			w.WriteHeader(http.StatusNotModified)
			return nil
		}
	}
	describeBody(header, jsonType, answer.Body)
	w.WriteHeader(http.StatusOK)
	cork.Write(w, r, answer.Body)
	return nil
}

// allowAnyOrigin is safe because a player's token is never a cookie: a page
// can only act for a player whose token it holds.
func allowAnyOrigin(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header["Access-Control-Allow-Origin"], header["Access-Control-Expose-Headers"] = anyOrigin, exposedHeaders
		if r.Method != http.MethodOptions {
			next.ServeHTTP(w, r)
			return
		}
		header.Set("Access-Control-Allow-Methods", "GET, POST")
		header.Set("Access-Control-Allow-Headers", "Authorization, Content-Type, Idempotency-Key, If-None-Match")
		header.Set("Access-Control-Max-Age", "86400")
		w.WriteHeader(http.StatusNoContent)
	})
}
