package rest

import (
	"encoding/json"
	"fmt"
	"net/http"
)

// Problem is an error as a client sees it (RFC 9457).
type Problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Code   string `json:"code"`
	Detail string `json:"detail"`
	Field  string `json:"field,omitempty"`
}

func (p Problem) Error() string { return p.Code + ": " + p.Detail }

// Write sends the problem as the answer.
func (p Problem) Write(w http.ResponseWriter) {
	p.Title = http.StatusText(p.Status)
	switch p.Status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	}
	if err := send(w, p.Status, "application/problem+json", p); err != nil {
		panic(err) // only text and an integer go in
	}
}

func invalid(field, format string, args ...any) Problem {
	field = fmt.Sprintf("%.60s", field)
	return Problem{Status: http.StatusBadRequest, Code: "invalid_request", Field: field, Detail: field + " " + fmt.Sprintf(format, args...)}
}

func tooLarge(limitBytes int64) Problem {
	return Problem{Status: http.StatusRequestEntityTooLarge, Code: "too_large", Detail: "the body is over " + sizeText(limitBytes)}
}

func sizeText(bytes int64) string {
	if bytes%(1<<20) == 0 {
		return fmt.Sprintf("%d MiB", bytes>>20)
	}
	return fmt.Sprintf("%d KiB", bytes>>10)
}

// send fails only before it has written anything.
func send[Body any](w http.ResponseWriter, status int, contentType string, body Body) error {
	text, err := json.Marshal(body)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(status)
	_, _ = w.Write(append(text, '\n')) // a client that has left cannot be told
	return nil
}
