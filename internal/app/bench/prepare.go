package bench

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/redrain/redrain/geo"
)

// PlayerPrefix starts the id of every player whom a rehearsal signs in.
const PlayerPrefix = "bench-"

// Rehearsal is ready to run, once.
type Rehearsal struct {
	// Mix is what will be sent: the options', less what cannot be.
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

func pathAt(route string, at geo.Point) string { return route + "?" + string(appendPosition(nil, at)) }

// newPrefix differs between runs, whatever their seeds, since the ledger remembers tries and keys.
func newPrefix() string { return PlayerPrefix + strings.ToLower(rand.Text()[:6]) + "-" }
