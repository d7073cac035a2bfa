package api

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/app/signin"
	"github.com/redrain/redrain/internal/app/token"
	"github.com/redrain/redrain/lottery"
)

const (
	signInPath   = "/v1/signin/{provider}"
	callbackPath = signInPath + "/callback"
	// maxGroupBytes keeps a token within the 4 KiB of headers that proxies allow by default.
	maxGroupBytes   = 1024
	maxAddressBytes = 2048
)

var errNoSecret = unavailable("this node cannot sign tokens before it has reached the database")

type providerJSON struct {
	ID   string      `json:"id"`
	Name string      `json:"name"`
	Kind signin.Kind `json:"kind"`
}

type signInBody struct {
	Code string `json:"code"`
}

type tokenJSON struct {
	Token string `json:"token"`
	User  string `json:"user"`
}

func (s *server) providers(w http.ResponseWriter, _ *http.Request) error {
	providers := []providerJSON{}
	for _, p := range s.SignIn.Providers() {
		if p.Kind.InBrowser() {
			providers = append(providers, providerJSON{p.ID, p.Name, p.Kind})
		}
	}
	w.Header()["Cache-Control"] = noCache
	return writeJSON(w, map[string][]providerJSON{"providers": providers})
}

func (s *server) provider(r *http.Request, inBrowser bool) (*signin.Provider, error) {
	id := chi.URLParam(r, "provider")
	switch p := s.SignIn.Provider(id); {
	case p == nil:
		return nil, notFound("the server's settings have no provider %.40q", id)
	case p.Kind.InBrowser() == inBrowser:
		return p, nil
	case inBrowser:
		return nil, notFound("%q is a mini-program, which sends the code of wx.login by POST", id)
	}
	return nil, notFound("%q is no mini-program; send a browser to it by GET", id)
}

func (s *server) beginSignIn(w http.ResponseWriter, r *http.Request) error {
	p, err := s.provider(r, true)
	if err != nil {
		return err
	}
	q := queryOf(r)
	campaign := q.text("campaign")
	if !signin.CanReturnTo(campaign) {
		q.fail(invalid("campaign", "must be a campaign's id"))
	}
	if q.err != nil {
		return q.err
	}
	return s.redirect(w, r, signInPath, campaign, func() (string, error) { return p.Begin(w, r, campaign) })
}

func (s *server) finishSignIn(w http.ResponseWriter, r *http.Request) error {
	p, err := s.provider(r, true)
	if err != nil {
		return err
	}
	campaign := signin.CampaignOf(r)
	return s.redirect(w, r, callbackPath, campaign, func() (string, error) {
		player, err := p.Finish(w, r)
		if err != nil {
			return "", err
		}
		signed, err := s.sign(player, p.Lifetime)
		if err != nil {
			return "", err
		}
		p.Confirm(w, signed)
		return s.pageAddress(campaign, "token="+signed+"&signin="+p.ID), nil
	})
}

// redirect sends a browser where next says or, if that fails, back to the page: a person cannot read a problem.
func (s *server) redirect(w http.ResponseWriter, r *http.Request, pattern, campaign string, next func() (string, error)) error {
	address, err := "", s.canSign()
	if err == nil {
		err = s.take(s.addresses, s.Limits.Proxies.Client(r), "address")
	}
	if err == nil {
		address, err = next()
	}
	if err != nil {
		reason := signin.Unavailable
		if failure, ok := errors.AsType[*signin.Failure](err); ok {
			reason = failure.Reason
		} else {
			_ = s.problemOf(w, r, err) // it logs what is unexpected
		}
		s.Monitor.Route(pattern).Refused(string(reason))
		address = s.pageAddress(campaign, "signin_error="+string(reason))
	}
	w.Header().Set("Location", address)
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.WriteHeader(http.StatusFound)
	return nil
}

func (s *server) pageAddress(campaign, fragment string) string {
	if campaign == "" {
		return s.PublicURL.Link("/play#" + fragment)
	}
	return s.PublicURL.Link("/play?campaign=" + url.QueryEscape(campaign) + "#" + fragment)
}

func (s *server) signInMiniProgram(w http.ResponseWriter, r *http.Request) error {
	p, err := s.provider(r, false)
	if err != nil {
		return err
	}
	body, err := readBody[signInBody](w, r, fieldsOf[signInBody]())
	if err != nil {
		return err
	}
	if !lottery.ValidID(body.Code) {
		return missingID("code")
	}
	if err := s.canSign(); err != nil { // before the code is used up
		return err
	}
	player, err := p.Redeem(r.Context(), body.Code)
	failure, failed := errors.AsType[*signin.Failure](err)
	switch {
	case !failed:
		return s.writeToken(w, player, p.Lifetime)
	case failure.Reason == signin.Expired:
		return unauthorized("the code is wrong, used or over five minutes old; call wx.login again")
	case failure.Reason == signin.Refused:
		return notEligible("WeChat does not let this user sign in")
	case failure.Wait > 0:
		return &problem{
			Status: http.StatusTooManyRequests, Code: "rate_limited",
			Detail: "this user has signed in at WeChat too often", RetryAt: s.Now().Add(failure.Wait).UTC(),
		}
	}
	return unavailable("WeChat is busy, out of reach or refuses this server's settings, as the log says; call wx.login again")
}

func (s *server) canSign() error {
	if s.Tokens() == nil {
		return errNoSecret
	}
	return nil
}

func (s *server) writeToken(w http.ResponseWriter, player token.Player, lifetime time.Duration) error {
	signed, err := s.sign(player, lifetime)
	if err != nil {
		return err
	}
	w.Header().Set("Cache-Control", "no-store")
	return writeJSON(w, tokenJSON{signed, player.ID})
}

func (s *server) sign(player token.Player, lifetime time.Duration) (string, error) {
	tokens := s.Tokens()
	if tokens == nil {
		return "", errNoSecret
	}
	if len(player.Groups) > maxGroupBytes {
		if err := s.inView(func(view *View) error { player.Groups = view.audiencesAmong(player.Groups); return nil }); err != nil {
			return "", err
		}
	}
	return tokens.Sign(player, lifetime)
}

// audiencesAmong keeps the groups that a published campaign or task names.
func (v *View) audiencesAmong(groups config.Groups) config.Groups {
	var named []string
	for _, revision := range v.Catalog.All() {
		named = append(named, revision.Campaign.Audience...)
		for _, task := range revision.Campaign.Tasks {
			named = append(named, task.Audience...)
		}
	}
	return config.NewGroups(slices.DeleteFunc(groups.Names(), func(name string) bool { return !slices.Contains(named, name) })...)
}

// pageSignature gives null, and not 404, where no provider can sign: a page then does without WeChat's script.
func (s *server) pageSignature(w http.ResponseWriter, r *http.Request) error {
	q := queryOf(r)
	app, address := q.text("app"), q.text("url")
	if address == "" || len(address) > maxAddressBytes {
		q.fail(invalid("url", "is required, as the page's address of at most %d bytes", maxAddressBytes))
	}
	if q.err != nil {
		return q.err
	}
	signature, err := s.SignIn.SignPage(r.Context(), app, address)
	if errors.Is(err, signin.ErrForeignPage) {
		return invalid("url", "%v", err)
	}
	if err != nil {
		return unavailable("WeChat gave this server no ticket to sign with, as the log says")
	}
	w.Header().Set("Cache-Control", "no-store")
	return writeJSON(w, map[string]*signin.PageSignature{"config": signature})
}
