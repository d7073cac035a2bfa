package api

import (
	"encoding/json"
	"net/http"
	"strconv"
	"strings"

	"github.com/redrain/redrain/collector"
)

func writeJSON[Body any](w http.ResponseWriter, body Body) error {
	text, err := json.Marshal(body)
	if err != nil {
		return err
	}
	return writeBody(w, append(text, '\n'))
}

func writeBody(w http.ResponseWriter, body []byte) error {
	send(w, http.StatusOK, "application/json", body)
	return nil
}

func send(w http.ResponseWriter, status int, contentType string, body []byte) {
	header := w.Header()
	header["Content-Type"] = []string{contentType}
	header["Content-Length"] = []string{strconv.Itoa(len(body))}
	w.WriteHeader(status)
	_, _ = w.Write(body) // a client that has gone cannot be told
}

// writeTagged answers 304 to a client that has the answer already.
func writeTagged(w http.ResponseWriter, r *http.Request, answer collector.Answer) error {
	w.Header().Set("Cache-Control", "no-cache")
	if answer.ETag == "" {
		return writeBody(w, answer.Body)
	}
	w.Header().Set("ETag", answer.ETag)
	known := strings.Join(r.Header.Values("If-None-Match"), ",")
	if strings.HasSuffix(known, "*") || strings.Contains(known, strings.TrimPrefix(answer.ETag, "W/")) {
		w.WriteHeader(http.StatusNotModified)
		return nil
	}
	return writeBody(w, answer.Body)
}

// allowAnyOrigin is safe because a player's token is never a cookie: a page
// can only act for a player whose token it holds.
func allowAnyOrigin(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header["Access-Control-Allow-Origin"] = []string{"*"}
		header["Access-Control-Expose-Headers"] = []string{"ETag, Retry-After"}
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
