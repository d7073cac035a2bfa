package api

import (
	"bytes"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/redrain/redrain/internal/app/cluster"
)

// The first release passed over what it did not know, so a mistyped name cannot be refused.
// It is named in a header instead. For a GET that header follows from the address alone,
// and so is right for everyone to whom a cache gives the answer.
const (
	maxIgnoredNames     = 8
	maxIgnoredNameBytes = 40
	maxIgnoredPerHour   = 20
)

// ignored holds names as they go into the header.
type ignored []string

func (names ignored) with(name string) ignored {
	if name == "" || len(names) == maxIgnoredNames {
		return names
	}
	if name = url.PathEscape(name[:min(len(name), maxIgnoredNameBytes)]); slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

func (names ignored) report(w http.ResponseWriter) {
	if len(names) > 0 {
		header := w.Header()
		header.Set(cluster.IgnoredHeader, strings.Join(append(header[cluster.IgnoredHeader], names...), ", "))
	}
}

// unknownParameters allocates nothing if it finds none.
func unknownParameters(query string, known []string) (names ignored) {
	for query != "" {
		var name string
		name, query, _ = strings.Cut(query, "&")
		if name, _, _ = strings.Cut(name, "="); slices.Contains(known, name) {
			continue
		}
		if plain, err := url.QueryUnescape(name); err == nil {
			name = plain
		}
		if !slices.Contains(known, name) {
			names = names.with(name)
		}
	}
	return names
}

// unknownFields takes valid JSON. Like encoding/json, it matches names in any case.
// It only looks for the colons, since decoding the body again would slow every draw.
func unknownFields(body []byte, known []string) (names ignored) {
	var depth int
	var quoted []byte // the last string
	for at := 0; at < len(body); at++ {
		switch body[at] {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case '"':
			from := at
			for at++; body[at] != '"'; at++ {
				if body[at] == '\\' {
					at++
				}
			}
			quoted = body[from : at+1]
		case ':':
			if depth > 1 {
				continue
			}
			name := unquote(quoted)
			if !slices.ContainsFunc(known, func(field string) bool { return bytes.EqualFold(name, []byte(field)) }) {
				names = names.with(string(name))
			}
		}
	}
	return names
}

func unquote(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	var text string
	_ = json.Unmarshal(quoted, &text) // it is a part of valid JSON
	return []byte(text)
}

// fieldsOf lists the JSON names of a body.
func fieldsOf[Body any]() (names []string) {
	for field := range reflect.TypeFor[Body]().Fields() {
		names = append(names, field.Tag.Get("json"))
	}
	return names
}

// taking names in the answer what a request's query has besides a route's parameters.
func taking(next handler, parameters ...string) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		unknownParameters(r.URL.RawQuery, parameters).report(w)
		return next(w, r)
	}
}

// withoutBody is for a POST that takes no body, and so ignores all fields of one.
func withoutBody(next handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if r.ContentLength != 0 {
			if body, _ := io.ReadAll(io.LimitReader(r.Body, maxBodyBytes)); json.Valid(body) { // any other body is passed over
				unknownFields(body, nil).report(w)
			}
		}
		return next(w, r)
	}
}

// mistypedName keeps out of the log what may be a token, a code or a position that has lost its name.
var mistypedName = regexp.MustCompile(`^[A-Za-z_][A-Za-z_-]{0,23}$`)

// ignoredLog warns of each name on each route once an hour, and of only so many.
type ignoredLog struct {
	mu     sync.Mutex
	since  time.Time
	logged []ignoredAt
}

type ignoredAt struct{ route, name string }

func (l *ignoredLog) note(logger *slog.Logger, now time.Time, route, header string) {
	if !strings.HasPrefix(route, "/v1/") { // probes and scrapers add parameters of their own
		return
	}
	for name := range strings.SplitSeq(header, ", ") {
		if mistypedName.MatchString(name) && l.due(now, ignoredAt{route, name}) {
			logger.Warn("a request had a parameter or a field that its route does not know, which was ignored", "route", route, "name", name)
		}
	}
}

func (l *ignoredLog) due(now time.Time, at ignoredAt) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if now.Sub(l.since).Abs() >= time.Hour {
		l.since, l.logged = now, nil
	}
	if len(l.logged) == maxIgnoredPerHour || slices.Contains(l.logged, at) {
		return false
	}
	l.logged = append(l.logged, at)
	return true
}
