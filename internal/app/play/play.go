// Package play serves /play, the players' page. The server only hands out the
// page: its scripts play through the client API, as any app would.
package play

import (
	"embed"
	"encoding/json"
	"html/template"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/klauspost/compress/gzhttp"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/web"
)

//go:embed *.html static locales
var files embed.FS

// Options say what the page may show.
type Options struct {
	Tiles func() web.Tiles
	// Campaigns returns those that are published and not archived, in a new slice. It may leave out those that have ended.
	Campaigns func() []*config.Campaign
	// Campaign returns any that is published, or nil.
	Campaign  func(id string) *config.Campaign
	PublicURL web.PublicURL
	Now       func() time.Time
	Logger    *slog.Logger
}

// Site is the page and its files.
type Site struct {
	options   Options
	routes    http.Handler
	languages *web.Languages
	pages     map[*web.Language]*template.Template
	assets    assets
	demo      atomic.Pointer[Demo]
	origins   atomic.Pointer[knownOrigins]
}

// New returns the handler of /play and all under it.
func New(options Options) (*Site, error) {
	languages, err := web.ReadLanguages(files)
	if err != nil {
		return nil, err
	}
	languages.CookiePath = options.PublicURL.Path()
	s := &Site{options: options, languages: languages, pages: map[*web.Language]*template.Template{}}
	if s.assets, err = readAssets(); err != nil {
		return nil, err
	}
	for _, language := range languages.All {
		page := template.New("page.html").Funcs(template.FuncMap{"t": language.Lookup, "json": encodeTiles})
		if s.pages[language], err = page.ParseFS(files, "*.html"); err != nil {
			return nil, err
		}
	}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /play", s.page)
	routes.HandleFunc("GET /play/{$}", s.page)
	routes.Handle("GET /play/static/{file}", web.Static(files))
	routes.HandleFunc("GET /play/static/{version}/{file}", s.assets.serve)
	routes.HandleFunc("POST /play/demo/guest", s.inDemo(s.newPlayer))
	routes.HandleFunc("GET /play/demo/tiles/{z}/{x}/{y}", s.inDemo(tile))
	s.routes = gzhttp.GzipHandler(routes)
	return s, nil
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.routes.ServeHTTP(w, r) }

func encodeTiles(tiles web.Tiles) (string, error) {
	text, err := json.Marshal(tiles)
	return string(text), err
}

func (s *Site) fail(w http.ResponseWriter, err error) {
	s.options.Logger.Error("a request to /play failed", "error", err)
	http.Error(w, "the server cannot answer now", http.StatusInternalServerError)
}

func send(w http.ResponseWriter, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	_, _ = w.Write(body) // an error means that the browser has gone
}
