package cli

import (
	"errors"
	"os"
	"slices"
	"time"

	"github.com/mattn/go-isatty"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/app/bench"
)

// secondThoughts is the time that a person gets to stop draws before they start.
const secondThoughts = 5 * time.Second

// benchCommand ignores REDRAIN_CAMPAIGN, which a shell may hold for orders or exports of the real campaign.
type benchCommand struct {
	URL         string        `arg:"" help:"Where your deployment serves the client API, such as http://127.0.0.1:8080."`
	Campaign    string        `placeholder:"ID" env:"REDRAIN_BENCH_CAMPAIGN" help:"Draw from this campaign, which spends its real stock. Without it, players only read."`
	Rate        arrivalRate   `default:"1000" help:"Requests that arrive each second, or max for as many as are answered."`
	Duration    time.Duration `default:"10s" help:"How long requests arrive."`
	Mix         bench.Mix     `default:"nearby=6,district=3,draw=1" help:"The weight of each kind of request."`
	Players     int           `default:"2000" help:"How many players are about at one time."`
	Connections int           `default:"64" help:"How many connections they share, and so how many requests can be open."`
	Around      []centre      `placeholder:"LAT,LNG" sep:";" help:"Put players at the points near here (WGS-84); may be repeated. By default they stand at points from --data or --db."`
	Timeout     time.Duration `default:"20s" help:"How long to wait for an answer."`
	Seed        uint64        `default:"1" help:"Chooses where players stand and what they ask."`
}

// benched is the result of bench.
type benched struct {
	URL          string  `json:"url"`
	Campaign     string  `json:"campaign,omitempty"`
	PlayerPrefix string  `json:"player_prefix,omitempty"`
	Rate         float64 `json:"rate,omitempty"`
	Players      int     `json:"players"`
	Connections  int     `json:"connections"`
	Seed         uint64  `json:"seed"`
	*bench.Report
}

func (c *benchCommand) options() bench.Options {
	o := bench.Options{
		URL: c.URL, Campaign: c.Campaign, Mix: c.Mix, Rate: float64(c.Rate), Duration: c.Duration, Timeout: c.Timeout,
		Players: c.Players, Connections: c.Connections, Seed: c.Seed,
	}
	for _, at := range c.Around {
		o.Around = append(o.Around, geo.Point(at))
	}
	return o
}

// Validate is called by kong, also when the URL is missing, which kong words better.
func (c *benchCommand) Validate() error {
	if c.URL == "" {
		return nil
	}
	return c.options().Check()
}

func (c *benchCommand) Run(e *env) error {
	options := c.options()
	options.Secret, options.Audience = e.AppSecret, e.TokenAudience
	options.Local, options.EachSecond = localData{e}, benchProgress(e)
	rehearsal, err := bench.Prepare(e.ctx, options)
	var report *bench.Report
	if err == nil {
		c.announce(e, rehearsal)
		report, err = rehearsal.Run(e.ctx)
	}
	if err != nil && e.ctx.Err() != nil {
		return errors.New("stopped before the rehearsal began; nothing was drawn")
	}
	if err != nil {
		return err
	}
	e.warn(report.Warnings)
	report.Warnings = append(report.Warnings, rehearsal.Warnings...)
	result := benched{c.URL, c.Campaign, rehearsal.Prefix, float64(c.Rate), c.Players, c.Connections, c.Seed, report}
	err = e.print(result, result.describe)
	if err == nil && !report.Interrupted && !slices.ContainsFunc(report.Kinds, func(k bench.KindReport) bool { return k.Completed > 0 }) {
		return errors.New("no request was completed")
	}
	return err
}

func (c *benchCommand) announce(e *env, r *bench.Rehearsal) {
	e.warn(r.Warnings)
	e.note("Rehearsing at %s for %s, %s: %s at %s, on %s.",
		printable(c.URL), c.Duration, c.Rate, count(c.Players, "player"), count(r.Places, "place"), count(c.Connections, "connection"))
	if r.Mix[bench.Draw] == 0 {
		e.note("Players only read. To draw, they need --campaign and a draw in --mix.")
		return
	}
	e.note("warning: the draws are real. They spend the stock and budget of campaign %q, and can trigger real payouts and webhooks.", c.Campaign)
	e.note("The ids of the made-up players start with %q.", r.Prefix)
	if file, ok := e.stderr.(*os.File); ok && isatty.IsTerminal(file.Fd()) {
		e.note("Starting in %s; Ctrl-C stops.", secondThoughts)
		select {
		case <-time.After(secondThoughts):
		case <-e.ctx.Done():
		}
	}
}
