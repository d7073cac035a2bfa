package play

import (
	"bytes"
	"encoding/json"
	"html/template"
	"net/http"
	"slices"

	"github.com/redrain/redrain/internal/web"
)

// mostOrigins keeps the policy within the 4 KiB of headers that proxies allow by default.
const mostOrigins = 50

type pageData struct {
	Language string
	Tiles    web.Tiles
	Demo     *Demo
}

func parsePages(languages *web.Languages) (map[*web.Language]*template.Template, error) {
	pages := map[*web.Language]*template.Template{}
	for _, language := range languages.All {
		page, err := template.New("page.html").Funcs(template.FuncMap{"t": language.Lookup, "json": encodeTiles}).ParseFS(files, "page.html")
		if err != nil {
			return nil, err
		}
		pages[language] = page
	}
	return pages, nil
}

func encodeTiles(tiles web.Tiles) (string, error) {
	text, err := json.Marshal(tiles)
	return string(text), err
}

func (s *Site) page(w http.ResponseWriter, r *http.Request) {
	language := s.languages.Choose(w, r)
	data := pageData{language.Tag, s.options.Tiles, s.demo.Load()}
	if data.Demo != nil && data.Tiles.URL == "" {
		data.Tiles = web.Tiles{URL: "/play/demo/tiles/{z}/{x}/{y}"}
	}
	var body bytes.Buffer
	if err := s.pages[language].Execute(&body, data); err != nil {
		s.fail(w, err)
		return
	}
	web.Protect(w.Header(), s.imageSources()...)
	send(w, "text/html; charset=utf-8", body.Bytes())
}

// imageSources allows QR codes, which are fetched with a token, and the hosts that the operator has named.
func (s *Site) imageSources() []string {
	var origins []string
	for _, image := range s.options.Images() {
		origins = append(origins, web.Tiles{URL: image}.Origins()...)
	}
	slices.Sort(origins)
	if origins = slices.Compact(origins); len(origins) > mostOrigins {
		origins = []string{"https:"}
	}
	return slices.Concat([]string{"blob:"}, s.options.Tiles.Origins(), origins)
}
