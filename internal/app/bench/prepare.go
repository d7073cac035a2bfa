package bench

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/app/token"
)

const (
	// playerPrefix starts the id of every player whom a rehearsal signs in.
	playerPrefix = "bench-"
	// limitProbes is a burst that one player would never send.
	limitProbes = 128

	addressLimitAdvice = "the server limits the requests of each address, and all made-up players share one; rehearse against `serve --address-rate-limit off`"
	playerLimitAdvice  = "the server limits the requests of each player; if draws come back rate_limited, raise --players or rehearse against `serve --rate-limit off`"
)

// Rehearsal is ready to run, once.
type Rehearsal struct {
	// Mix is the options' mix, without the kinds that cannot be sent.
	Mix Mix
	// Prefix starts the ids of this run's players. It is empty if none draws.
	Prefix string
	// Places counts the positions among which players are spread.
	Places   int
	Warnings []string

	options  Options
	site     *site
	campaign campaign
	town     *town
	signIn   signIn
}

// Prepare finds out where players can stand, and whether the server will let them play. It only reads.
func Prepare(ctx context.Context, o Options) (*Rehearsal, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	s, err := newSite(o)
	if err != nil {
		return nil, err
	}
	r := &Rehearsal{Mix: o.Mix, options: o, site: s}
	if o.Campaign == "" {
		r.Mix[Draw] = 0
	}
	c := &connection{site: s}
	defer c.close()
	list, err := getJSON[listing](ctx, c, "/v1/campaigns")
	if err == nil && list.ServerTime.IsZero() {
		err = &refusal{path: s.basePath + "/v1/campaigns", status: http.StatusOK}
	}
	if err != nil {
		return nil, err
	}
	if err := r.chooseCampaign(list); err != nil {
		return nil, err
	}
	demoStart := findDemo(ctx, c)
	if r.Mix[Draw] > 0 {
		if err := r.arrangeTokens(ctx, c, list.ServerTime, demoStart != nil); err != nil {
			return nil, err
		}
	}
	if err := r.findTown(ctx, demoStart); err != nil {
		return nil, err
	}
	return r, r.checkDistricts(ctx)
}

func (r *Rehearsal) warn(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}

func (r *Rehearsal) chooseCampaign(list listing) (err error) {
	if r.options.Campaign == "" {
		return nil
	}
	if r.campaign, err = list.open(r.options.Campaign); err != nil {
		return err
	}
	if left := r.campaign.closesAt().Sub(list.ServerTime); left < r.options.Duration {
		r.warn("the round closes in %s, before the rehearsal ends; draws will be not_live from then on", left.Round(time.Second))
	}
	return nil
}

// listing is what a rehearsal needs of /v1/campaigns.
type listing struct {
	Campaigns  []campaign
	ServerTime time.Time `json:"server_time"`
}

type campaign struct {
	ID                string
	Live, Paused      bool
	Rounds            []struct{ Start, End time.Time }
	ClaimRadiusMeters float64 `json:"claim_radius"`
	MaxAccuracyMeters float64 `json:"max_accuracy"`
	Tasks             []struct {
		ID                string
		Tries             int
		ClaimRadiusMeters float64 `json:"claim_radius"` // absent on an older server
	}
}

// open returns a campaign from which one can draw now.
func (l listing) open(id string) (campaign, error) {
	i := slices.IndexFunc(l.Campaigns, func(c campaign) bool { return c.ID == id })
	if i < 0 {
		return campaign{}, fmt.Errorf("the server has no campaign %q, or it has ended; %s", id, l.offer())
	}
	switch c := l.Campaigns[i]; {
	case c.Paused:
		return c, fmt.Errorf("campaign %q is paused; `redrain resume %[1]s` lifts that", id)
	case len(c.Rounds) == 0:
		return c, fmt.Errorf("campaign %q is closed: its last round is over", id)
	case !c.Live:
		return c, fmt.Errorf("campaign %q is closed until %s; to rehearse now, apply a copy that is open, under another id", id, c.Rounds[0].Start.Format(time.RFC3339))
	default:
		return c, nil
	}
}

func (l listing) offer() string {
	if len(l.Campaigns) == 0 {
		return "none is live or coming"
	}
	var ids []string
	for _, c := range l.Campaigns {
		ids = append(ids, c.ID)
	}
	return "live or coming are: " + strings.Join(ids, ", ")
}

// closesAt returns the end of the open round and of those that follow it without a gap.
func (c campaign) closesAt() time.Time {
	end := c.Rounds[0].End
	for _, round := range c.Rounds[1:] {
		if round.Start.Equal(end) {
			end = round.End
		}
	}
	return end
}

// signIn returns the token of a new player.
type signIn func(context.Context, *connection) (string, error)

func (r *Rehearsal) arrangeTokens(ctx context.Context, c *connection, serverTime time.Time, isDemo bool) (err error) {
	secret, origin := r.options.Secret, "given as --app-secret"
	if secret == "" && !isDemo && r.options.Local != nil {
		origin = "kept in the local data"
		if secret, err = r.options.Local.Secret(ctx); err != nil {
			return err
		}
	}
	switch {
	case secret != "":
		// The prefix differs between runs, whatever their seeds, since the ledger remembers tries and keys.
		r.Prefix = playerPrefix + strings.ToLower(rand.Text()[:6]) + "-"
		// Tokens are dated by the server's clock, which need not agree with ours.
		keyring := token.NewKeyring(secret, "", func() time.Time { return serverTime }).WithAudience(r.options.Audience)
		r.signIn = signWith(keyring, r.Prefix, r.options.Duration+r.options.Timeout+time.Hour)
	case isDemo:
		r.Prefix, r.signIn = "guest-", signInAsGuest
	default:
		return errors.New("draws need the server's app secret: set REDRAIN_APP_SECRET or --app-secret, or name the server's data with --data or --db")
	}
	bearer, err := r.signIn(ctx, c)
	if err != nil {
		return err
	}
	burst := func(path, bearer string) error {
		return r.site.inParallel(ctx, limitProbes, func(ctx context.Context, c *connection, _ int) error {
			_, err := c.get(ctx, path, bearer)
			return err
		})
	}
	err = burst("/v1/me/items", bearer)
	if refused := refusedWith(err, http.StatusUnauthorized); refused != nil {
		return fmt.Errorf("the server does not accept the secret %s, or the audience (%.200s); `redrain secret` prints the right secret where the server runs, and --token-audience must be the server's", origin, refused.Detail)
	}
	if refusedWith(err, http.StatusTooManyRequests) != nil {
		// Both limits answer alike, but only that on addresses also covers the map.
		r.warn(playerLimitAdvice)
		return burst(pathAt("/v1/nearby", geo.Point{}), "")
	}
	return err
}

func signWith(keyring *token.Keyring, prefix string, lifetime time.Duration) signIn {
	var players atomic.Int64
	return func(context.Context, *connection) (string, error) {
		id := prefix + strconv.FormatInt(players.Add(1), 10)
		// A task that pays through WeChat wants an openid. This one is nobody's.
		return keyring.Sign(token.Player{ID: id, OpenID: id}, lifetime)
	}
}

// checkDistricts leaves out polls that could only be answered with 404.
func (r *Rehearsal) checkDistricts(ctx context.Context) error {
	if r.Mix[District] == 0 {
		return nil
	}
	const probes = 32
	var found atomic.Bool
	homes := r.town.homes
	n := min(probes, len(homes))
	err := r.site.inParallel(ctx, n, func(ctx context.Context, c *connection, i int) error {
		_, err := c.get(ctx, pathAt("/v1/district", homes[i*len(homes)/n].at), "")
		if refusedWith(err, http.StatusNotFound) == nil {
			found.Store(true)
			return err
		}
		return nil
	})
	if err != nil || found.Load() {
		return err
	}
	if r.Mix[District] = 0; r.Mix.total() == 0 {
		return errors.New("--mix holds only district polls, and the players stand in no district")
	}
	r.warn("the players stand in no district, so none is polled")
	return nil
}

var demoStartPattern = regexp.MustCompile(`data-demo-lat="([-0-9.]+)" data-demo-lng="([-0-9.]+)"`)

// findDemo returns where a demo's guests start, or nil for any other server. A demo keeps
// its data and secret in a temporary folder, but its /play gives the position and signs guests in.
func findDemo(ctx context.Context, c *connection) *geo.Point {
	page, _ := c.get(ctx, "/play", "") // a deployment need not serve it
	match := demoStartPattern.FindSubmatch(page)
	if match == nil {
		return nil
	}
	lat, latErr := strconv.ParseFloat(string(match[1]), 64)
	lng, lngErr := strconv.ParseFloat(string(match[2]), 64)
	if latErr != nil || lngErr != nil {
		return nil
	}
	return &geo.Point{Lat: lat, Lng: lng}
}

func signInAsGuest(ctx context.Context, c *connection) (string, error) {
	r, err := c.exchange(ctx, c.site.appendPost(nil, "/play/demo/guest", "", "", nil))
	if err != nil {
		return "", err
	}
	var guest struct{ Token string }
	if json.Unmarshal(r.body, &guest) != nil || guest.Token == "" {
		return "", fmt.Errorf("the demo signs no guest in: it answers %d", r.status)
	}
	return guest.Token, nil
}
