package signin

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/redrain/redrain/internal/app/token"
	"github.com/redrain/redrain/internal/ident"
)

const (
	cookiePrefix    = "redrain_signin_"
	attemptLifetime = 15 * time.Minute
	// maxAttempts keeps a browser that starts again and again from outgrowing the limit on headers.
	maxAttempts = 8
	// With the longest campaign's id, a state then has 127 of the 128 letters and digits that WeChat allows.
	attemptIDDigits = 24
)

var digits = base32.StdEncoding.WithPadding(base32.NoPadding)

// attempt is one trip to a provider. Only the browser keeps its secret, in a cookie
// for each attempt so that tabs do not disturb each other. All else is derived from it.
type attempt struct{ provider, campaign, secret string }

func (a attempt) derive(use string) string {
	sum := sha256.Sum256([]byte(strings.Join([]string{use, a.provider, a.campaign, a.secret}, "/")))
	return digits.EncodeToString(sum[:])
}

func (a attempt) id() string       { return a.derive("id")[:attemptIDDigits] }
func (a attempt) nonce() string    { return a.derive("nonce") }
func (a attempt) verifier() string { return a.derive("verifier") }

// state carries the campaign, so that a browser that has lost its cookie still returns to the right page.
func (a attempt) state() string { return a.id() + digits.EncodeToString([]byte(a.campaign)) }

func parseState(state string) (id, campaign string) {
	if len(state) < attemptIDDigits {
		return "", ""
	}
	text, err := digits.DecodeString(state[attemptIDDigits:])
	if err != nil || !CanReturnTo(string(text)) {
		return "", ""
	}
	return state[:attemptIDDigits], string(text)
}

// CanReturnTo reports whether a text is empty or could be a campaign's id.
func CanReturnTo(campaign string) bool { return campaign == "" || ident.Valid(campaign) }

// CampaignOf returns the campaign that a provider's callback is for, or "".
func CampaignOf(callback *http.Request) string {
	_, campaign := parseState(callback.URL.Query().Get("state"))
	return campaign
}

// Begin returns where to send a browser, and sets its cookie. The campaign has passed [CanReturnTo]. Its error is a [Failure].
func (p *Provider) Begin(w http.ResponseWriter, r *http.Request, campaign string) (string, error) {
	a := attempt{p.ID, campaign, rand.Text()}
	address, err := p.protocol.authorizeURL(r.Context(), a)
	if err != nil {
		return "", p.report(r.Context(), err)
	}
	open := slices.DeleteFunc(r.Cookies(), func(c *http.Cookie) bool { return !strings.HasPrefix(c.Name, cookiePrefix) })
	if len(open) >= maxAttempts {
		http.SetCookie(w, p.cookie(open[0].Name, "", -1)) // browsers send the oldest first
	}
	http.SetCookie(w, p.cookie(cookiePrefix+a.id(), a.secret, int(attemptLifetime.Seconds())))
	return address, nil
}

// Finish returns the player whom a provider's callback proves. Its error is a [Failure].
func (p *Provider) Finish(w http.ResponseWriter, r *http.Request) (token.Player, error) {
	answer := r.URL.Query()
	id, campaign := parseState(answer.Get("state"))
	cookie, err := r.Cookie(cookiePrefix + id)
	if err != nil || (attempt{p.ID, campaign, cookie.Value}).id() != id {
		return token.Player{}, p.report(r.Context(), fail(Expired, "the browser has no cookie for this state: it is old or used, or the sign-in began at another address than --public-url"))
	}
	http.SetCookie(w, p.cookie(cookie.Name, "", -1))
	player, err := p.identify(r.Context(), answer, attempt{p.ID, campaign, cookie.Value})
	return player, p.report(r.Context(), err)
}

// Confirm lets the players' page tell this browser's own token from one in a stranger's link. It
// sets a short-lived cookie, which the page's script reads, with the end of the token's signature.
func (p *Provider) Confirm(w http.ResponseWriter, signed string) {
	const seconds, endBytes = 300, 16
	cookie := p.cookie("redrain_signed_in", signed[len(signed)-endBytes:], seconds)
	cookie.Path, cookie.HttpOnly = p.options.PublicURL.Path()+"/play", false
	http.SetCookie(w, cookie)
}

func (p *Provider) path() string        { return "/v1/signin/" + p.ID }
func (p *Provider) callbackURL() string { return p.options.PublicURL.Link(p.path() + "/callback") }

// cookie uses Lax, since the provider's redirect comes from another site.
func (p *Provider) cookie(name, value string, seconds int) *http.Cookie {
	public := p.options.PublicURL
	return &http.Cookie{
		Name: name, Value: value, MaxAge: seconds, Path: public.Path() + p.path(),
		HttpOnly: true, Secure: strings.HasPrefix(string(public), "https:"), SameSite: http.SameSiteLaxMode,
	}
}
