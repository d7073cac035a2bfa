// Package play serves /play, the reference client. The server only hands out
// the page: its scripts play through the client API, as any app would.
package play

import (
	"embed"
	"html/template"
	"log/slog"
	"net/http"
	"sync/atomic"

	"github.com/redrain/redrain/internal/web"
)

//go:embed page.html static locales
var files embed.FS

// Options say what the page may show.
type Options struct {
	Tiles web.Tiles
	// Images returns the addresses of the campaigns' logos and prize images.
	Images func() []string
	Logger *slog.Logger
}

// Site is the page and its files.
type Site struct {
	options   Options
	routes    *http.ServeMux
	languages *web.Languages
	pages     map[*web.Language]*template.Template
	demo      atomic.Pointer[Demo]
}

// New returns the handler of /play and all under it.
func New(options Options) (*Site, error) {
	languages, err := web.ReadLanguages(files)
	if err != nil {
		return nil, err
	}
	s := &Site{options: options, routes: http.NewServeMux(), languages: languages}
	if s.pages, err = parsePages(languages); err != nil {
		return nil, err
	}
	s.routes.HandleFunc("GET /play", s.page)
	s.routes.HandleFunc("GET /play/{$}", s.page)
	s.routes.Handle("GET /play/static/{file}", web.Static(files))
	s.routes.HandleFunc("POST /play/demo/guest", s.inDemo(s.guest))
	s.routes.HandleFunc("GET /play/demo/tiles/{z}/{x}/{y}", s.inDemo(tile))
	return s, nil
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.routes.ServeHTTP(w, r) }

func (s *Site) fail(w http.ResponseWriter, err error) {
	s.options.Logger.Error("a request to /play failed", "error", err)
	http.Error(w, "the server cannot answer now", http.StatusInternalServerError)
}

func send(w http.ResponseWriter, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	_, _ = w.Write(body) // a browser that has gone cannot be told
}
