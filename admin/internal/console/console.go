// Package console serves the operators' pages under /admin. Pages are rendered
// on the server, and do everything through a [desk.Desk], which checks
// permissions and keeps the audit log.
//
// A topic is a table of pages in pages_*.go, its templates, and its Chinese in
// locales. Texts are written in English and translated by t.
package console

import (
	"embed"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/redrain/redrain/admin/internal/console/wording"
	"github.com/redrain/redrain/admin/internal/desk"
	"github.com/redrain/redrain/internal/limit"
	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/web"
)

const root = "/admin"

//go:embed templates static locales
var files embed.FS

// Options are what [New] needs.
type Options struct {
	// Desk fails while the database is away.
	Desk  func() (*desk.Desk, error)
	Tiles web.Tiles
	// Proxies may say whose sign-in they pass on.
	Proxies limit.Proxies
	Now     func() time.Time
	Logger  *slog.Logger
}

type console struct {
	Options
	languages *web.Languages
	sentences map[string]wording.Sentences // by language
	templates templates
	signIns   *limit.Limiter
	failures  limit.OnceASecond
}

// page is one method on one path under /admin.
type page struct {
	pattern string
	// allows is nil for a page that needs no sign-in.
	allows func(desk.Actor) bool
	serve  func(*visit) error
}

func allPages() []page {
	return slices.Concat(doorPages(), accessPages(), dashboardPages(), campaignPages(), placePages(), supportPages())
}

// New parses the templates, and returns the handler of every path under /admin but the API's.
func New(o Options) (http.Handler, error) {
	languages, err := web.ReadLanguages(files)
	if err != nil {
		return nil, err
	}
	c := &console{Options: o, languages: languages, signIns: limit.New(limit.Rate{Count: 30, Per: time.Minute})}
	english, chinese, err := wording.Read()
	if err != nil {
		return nil, err
	}
	c.sentences = map[string]wording.Sentences{"en": english, "zh-Hans": chinese}
	if c.templates, err = parseTemplates(languages); err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	for _, p := range append(allPages(), page{"/", anyone, notFound}) {
		mux.Handle(underRoot(p.pattern), c.handler(p))
	}
	mux.Handle("GET "+root, http.RedirectHandler(root+"/", http.StatusSeeOther))
	mux.Handle("GET "+root+"/static/{file}", web.Static(files))
	return http.NewCrossOriginProtection().Handler(mux), nil
}

func underRoot(pattern string) string {
	return strings.Replace(pattern, "/", root+"/", 1)
}

func anyone(desk.Actor) bool { return true }

func notFound(*visit) error {
	return refusal("not_found", message.New("page:not_found", "there is no such page"))
}

func refusal(code string, m message.Message) error {
	return &desk.Refusal{Code: code, Detail: m.Text, Message: m}
}
