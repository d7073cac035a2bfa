package console

import (
	"strings"

	"github.com/redrain/redrain/admin/internal/desk"
)

func doorPages() []page {
	return []page{
		{"GET /{$}", anyone, home},
		{"GET /signin", nil, showSignIn},
		{"POST /signin", nil, signIn},
		{"GET /setup", nil, showSetUp},
		{"POST /setup", nil, setUp},
		{"GET /enter", nil, enter},
		{"POST /signout", anyone, signOut},
		{"GET /password", anyone, showPassword},
		{"POST /password", anyone, changePassword},
	}
}

type doorPage struct {
	Form       *form
	NeedsSetUp bool
}

func home(v *visit) error {
	if v.actor.MayView() {
		return v.redirect("/dashboard", "")
	}
	return v.redirect("/redeem", "")
}

func showSignIn(v *visit) error {
	needed, err := v.desk.Door().NeedsSetUp(v.ctx)
	if err != nil {
		return err
	}
	return v.render("signin", doorPage{v.query(), needed})
}

func signIn(v *visit) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	session, err := "", error(&desk.Refusal{Code: "rate_limited", Detail: "there have been too many tries; wait a few minutes"})
	if v.signIns.Take(v.Proxies.Client(v.r), v.Now()) == 0 {
		session, err = v.desk.Door().SignIn(v.ctx, credentials(f))
	}
	if err != nil {
		return v.reject(err, f, "signin", doorPage{Form: f})
	}
	return v.admit(session, f.Get("next"))
}

func credentials(f *form) desk.Credentials {
	return desk.Credentials{Name: f.Get("name"), Password: f.Values.Get("password")}
}

// admit goes on to next only if that is one of our own pages.
func (v *visit) admit(session, next string) error {
	v.setCookie(desk.SessionCookie, session, int(desk.SessionLifetime.Seconds()))
	if path, ours := strings.CutPrefix(next, root+"/"); ours && !strings.Contains(path, "..") {
		return v.redirect("/"+path, "")
	}
	return v.redirect("/", "")
}

func showSetUp(v *visit) error {
	if needed, err := v.desk.Door().NeedsSetUp(v.ctx); err != nil {
		return err
	} else if !needed {
		return v.redirect("/signin", "")
	}
	return v.render("setup", doorPage{Form: v.query()})
}

func setUp(v *visit) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	session, err := v.desk.Door().SetUp(v.ctx, f.Get("key"), credentials(f))
	if err != nil {
		return v.reject(err, f, "setup", doorPage{Form: f})
	}
	return v.admit(session, "")
}

// enter lets a second click on a spent link through to whoever the first signed in.
func enter(v *visit) error {
	session, err := v.desk.Door().Enter(v.ctx, v.query().Get("key"))
	if _, spent := desk.AsRefusal(err); spent {
		return v.redirect("/", "")
	}
	if err != nil {
		return err
	}
	return v.admit(session, "")
}

func signOut(v *visit) error {
	if err := v.desk.Door().SignOut(v.ctx, v.cookie(desk.SessionCookie)); err != nil {
		return err
	}
	v.setCookie(desk.SessionCookie, "", -1)
	return v.redirect("/signin", v.T("You are signed out."))
}

func showPassword(v *visit) error { return v.render("password", doorPage{Form: v.query()}) }

func changePassword(v *visit) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	if err := v.desk.ChangePassword(v.ctx, v.actor, f.Values.Get("current"), f.Values.Get("password")); err != nil {
		return v.reject(err, f, "password", doorPage{Form: f})
	}
	return v.redirect("/signin", v.T("Your password is changed. Sign in with the new one."))
}
