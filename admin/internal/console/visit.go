package console

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/redrain/redrain/admin/internal/desk"
	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/web"
)

const noticeCookie = "redrain_notice"

// visit is one request for a page.
type visit struct {
	*console
	*web.Language
	w     http.ResponseWriter
	r     *http.Request
	ctx   context.Context
	desk  *desk.Desk
	actor desk.Actor
}

func (c *console) handler(p page) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		web.Protect(w.Header(), c.Tiles.Origins()...)
		v := &visit{console: c, Language: c.languages.Choose(w, r), w: w, r: r, ctx: r.Context()}
		if err := v.run(p); err != nil {
			v.fail(err)
		}
	})
}

func (v *visit) run(p page) (err error) {
	if v.desk, err = v.Desk(); err != nil {
		return err
	}
	if p.allows == nil {
		return p.serve(v)
	}
	if v.actor, err = v.desk.Door().Identify(v.ctx, v.cookie(desk.SessionCookie)); err != nil {
		return err
	}
	if !p.allows(v.actor) {
		return refusal("forbidden", message.New("page:forbidden", "your role may not use this page"))
	}
	return p.serve(v)
}

// fail shows a refusal, and keeps any other cause to the log.
func (v *visit) fail(err error) {
	status, text := http.StatusServiceUnavailable, v.T("The server cannot answer now. Try again in a moment.")
	refusal, refused := desk.AsRefusal(err)
	switch {
	case refused && refusal.Code == "unauthorized":
		v.toSignIn()
		return
	case refused:
		status, text = refusal.Status(), v.Say(message.Of(refusal))
	case v.ctx.Err() == nil && v.failures.Due(v.Now()):
		v.Logger.Error("a page failed", "route", v.r.Pattern, "request", v.w.Header().Get("X-Request-Id"), "error", err)
	}
	if err := v.renderAs(status, "error", text); err != nil {
		http.Error(v.w, text, status)
	}
}

func (v *visit) toSignIn() {
	target := root + "/signin"
	if v.r.Method == http.MethodGet && v.r.URL.Path != root+"/" {
		target += "?next=" + url.QueryEscape(v.r.URL.RequestURI())
	}
	http.Redirect(v.w, v.r, target, http.StatusSeeOther)
}

// redirect ends a change, at a path under /admin. The next page shows the notice, unless it is "".
func (v *visit) redirect(path, notice string) error {
	if notice != "" {
		v.setCookie(noticeCookie, url.QueryEscape(notice), 60)
	}
	http.Redirect(v.w, v.r, root+path, http.StatusSeeOther)
	return nil
}

func (v *visit) takeNotice() string {
	notice, err := url.QueryUnescape(v.cookie(noticeCookie))
	if notice != "" || err != nil {
		v.setCookie(noticeCookie, "", -1)
	}
	return notice
}

func (v *visit) cookie(name string) string {
	cookie, err := v.r.Cookie(name)
	if err != nil {
		return ""
	}
	return cookie.Value
}

// setCookie may believe any X-Forwarded-Proto, since a false one only locks its sender out.
func (v *visit) setCookie(name, value string, seconds int) {
	secure := v.r.TLS != nil || strings.EqualFold(v.r.Header.Get("X-Forwarded-Proto"), "https")
	http.SetCookie(v.w, &http.Cookie{Name: name, Value: value, Path: root, MaxAge: seconds, HttpOnly: true, Secure: secure, SameSite: http.SameSiteLaxMode})
}

// Say words a message as a sentence in the reader's language.
func (v *visit) Say(m message.Message) string { return v.sentence(m.Word(v.sentences[v.Tag])) }

// sentence words a refusal's detail for a page, in Chinese if locales has it.
func (v *visit) sentence(detail string) string {
	if translated := v.Lookup(detail); translated != detail || detail == "" {
		return translated
	}
	if detail[0] >= 'a' && detail[0] <= 'z' {
		detail = strings.ToUpper(detail[:1]) + detail[1:]
	}
	if strings.HasSuffix(detail, ".") || strings.HasSuffix(detail, "。") {
		return detail
	}
	return detail + "."
}

func (v *visit) ref() desk.Ref { return desk.Ref{ID: v.r.PathValue("id")} }
