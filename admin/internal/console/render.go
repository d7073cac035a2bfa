package console

import (
	"bytes"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/redrain/redrain/admin/internal/desk"
	"github.com/redrain/redrain/internal/web"
)

// templates holds each page's, by language and name.
type templates map[*web.Language]map[string]*template.Template

// parseTemplates joins each of templates/*.html, which defines "title" and
// "content" and perhaps "head", to the layout and the parts.
func parseTemplates(languages *web.Languages) (templates, error) {
	names, err := fs.Glob(files, "templates/*.html")
	if err != nil {
		return nil, err
	}
	all := templates{}
	for _, language := range languages.All {
		all[language] = map[string]*template.Template{}
		for _, name := range names {
			parsed, err := template.New("layout.html").Funcs(functions(language)).ParseFS(files, "templates/parts/*.html", name)
			if err != nil {
				return nil, err
			}
			all[language][strings.TrimSuffix(path.Base(name), ".html")] = parsed
		}
	}
	return all, nil
}

// frame is what every template gets. A page's own data is in Page.
type frame struct {
	Page     any
	Actor    desk.Actor
	Language string
	// Switch is this page in the other language.
	Switch string
	Notice string
	Tiles  web.Tiles
	Menu   []menuEntry
}

func (v *visit) render(name string, data any) error { return v.renderAs(http.StatusOK, name, data) }

// renderAs writes nothing until the whole page is ready.
func (v *visit) renderAs(status int, name string, data any) error {
	parsed := v.templates[v.Language][name]
	if parsed == nil {
		return fmt.Errorf("there is no template %q", name)
	}
	var body bytes.Buffer
	if err := parsed.Execute(&body, frame{data, v.actor, v.Tag, v.otherLanguage(), v.takeNotice(), v.Tiles, v.menu()}); err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(status)
	_, _ = body.WriteTo(v.w) // a browser that has gone cannot be told
	return nil
}

func (v *visit) otherLanguage() string {
	target, query := *v.r.URL, v.r.URL.Query()
	if v.r.Method != http.MethodGet {
		target.Path, target.RawPath, query = root+"/", "", url.Values{}
	}
	query.Set("lang", map[string]string{"en": "zh-Hans", "zh-Hans": "en"}[v.Tag])
	target.RawQuery = query.Encode()
	return target.RequestURI()
}
