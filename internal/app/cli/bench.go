package cli

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/app/bench"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/limit"
)

// countdown is the time that a person gets to cancel before real draws start.
const countdown = 5 * time.Second

// benchCommand ignores REDRAIN_CAMPAIGN, which a shell may have set to the real campaign for other commands.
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

func (*benchCommand) Help() string {
	return examples("bench http://127.0.0.1:8080", "bench https://game.example.com --campaign rehearsal --rate 5000 --duration 1m")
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

// Validate is called by kong. It leaves a missing URL to kong, whose message is better.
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
	e.warn(report.Warnings...)
	report.Warnings = append(report.Warnings, rehearsal.Warnings...)
	result := benchResult{c.URL, c.Campaign, rehearsal.Prefix, float64(c.Rate), c.Players, c.Connections, c.Seed, report}
	err = e.print(result, result.describe)
	if err == nil && !report.Interrupted && !slices.ContainsFunc(report.Kinds, func(k bench.KindReport) bool { return k.Completed > 0 }) {
		return errors.New("no request was completed")
	}
	return err
}

func (c *benchCommand) announce(e *env, r *bench.Rehearsal) {
	e.warn(r.Warnings...)
	e.note("Rehearsing at %s for %s, %s: %s at %s, on %s.",
		printable(c.URL), c.Duration, c.Rate, count(c.Players, "player"), count(r.Places, "place"), count(c.Connections, "connection"))
	if r.Mix[bench.Draw] == 0 {
		e.note("Players only read. To draw, they need --campaign and a draw in --mix.")
		return
	}
	e.note("warning: the draws are real. They spend the stock and budget of campaign %q, and can trigger real payouts and webhooks.", c.Campaign)
	e.note("The ids of the made-up players start with %q.", r.Prefix)
	if isTerminal(e.stderr) {
		e.note("Starting in %s; Ctrl-C stops.", countdown)
		_ = limit.Sleep(e.ctx, countdown) // the run sees an interruption
	}
}

func benchProgress(e *env) func(bench.Second) {
	var warned bool
	return func(s bench.Second) {
		var completed, failed int64
		for kind := range s.Completed {
			completed, failed = completed+s.Completed[kind], failed+s.Failed[kind]
		}
		e.note("%4d s  %9s completed  %7s failed  slowest %s ms", s.Number, number(completed), number(failed), millis(float64(s.Slowest)/float64(time.Millisecond)))
		if s.Limited > 0 && !warned {
			warned = true
			e.warn(bench.LimitAdvice)
		}
	}
}

// benchResult is what bench prints.
type benchResult struct {
	URL          string  `json:"url"`
	Campaign     string  `json:"campaign,omitempty"`
	PlayerPrefix string  `json:"player_prefix,omitempty"`
	Rate         float64 `json:"rate,omitempty"`
	Players      int     `json:"players"`
	Connections  int     `json:"connections"`
	Seed         uint64  `json:"seed"`
	*bench.Report
}

func (b benchResult) describe(t *text) {
	ended := "Ran for"
	if b.Interrupted {
		ended = "Interrupted after"
	}
	t.line("%s %.1f s, %s. Latency is in ms, from when a request was due.\n", ended, b.Seconds, arrivalRate(b.Rate).String())
	rows := [][]string{{"", "completed", "a second", "failed", "p50", "p90", "p99", "p99.9", "max"}}
	for _, k := range b.Kinds {
		l := k.Latency
		rows = append(rows, []string{
			k.Kind.String(), number(k.Completed), decimal(k.PerSecond, 0), number(k.Failed),
			millis(l.P50), millis(l.P90), millis(l.P99), millis(l.P999), millis(l.Max),
		})
	}
	t.figures(rows)
	t.line("\nAnswers:")
	for _, k := range b.Kinds {
		describeAnswers(t, k)
	}
	if b.PlayerPrefix != "" {
		t.line("\n%s drew from %s; their ids start with %s", count(b.Report.Players, "player"), b.Campaign, b.PlayerPrefix)
	}
}

func describeAnswers(t *text, k bench.KindReport) {
	label := k.Kind.String()
	row := func(what string, n int64) {
		if n > 0 {
			t.line("  %s\t%s\t%11s", label, what, number(n))
			label = ""
		}
	}
	for _, answer := range k.Answers {
		row(answer.String(), answer.Count)
	}
	row("(resent under the same key)", k.Resent)
	row("(outcome unknown)", k.Unknown)
	row("(due, and never sent)", k.Unsent)
}

func millis(ms float64) string {
	if ms >= 100 {
		return decimal(ms, 0)
	}
	return decimal(ms, 2)
}

// arrivalRate is in requests a second; 0 is as fast as they are answered.
type arrivalRate float64

func (r *arrivalRate) UnmarshalText(text []byte) error {
	if string(text) == "max" {
		*r = 0
		return nil
	}
	perSecond, err := strconv.ParseFloat(strings.TrimSuffix(string(text), "/s"), 64)
	if err != nil || perSecond <= 0 {
		return fmt.Errorf("%q is not a rate; write requests a second, as in 5000, or max", text)
	}
	*r = arrivalRate(perSecond)
	return nil
}

func (r arrivalRate) String() string {
	if r == 0 {
		return "flat out"
	}
	return decimal(float64(r), -1) + " requests a second"
}

type centre geo.Point

func (c *centre) UnmarshalText(text []byte) error {
	lat, lng, _ := strings.Cut(string(text), ",")
	var latErr, lngErr error
	c.Lat, latErr = strconv.ParseFloat(strings.TrimSpace(lat), 64)
	c.Lng, lngErr = strconv.ParseFloat(strings.TrimSpace(lng), 64)
	if latErr != nil || lngErr != nil {
		return fmt.Errorf("%q is not a position; write lat,lng, as in 22.54,114.06", text)
	}
	return nil
}

// maxSampledSets keeps the start quick on a deployment with thousands of sets.
const maxSampledSets = 16

// localData reads the deployment's stores for a rehearsal. It creates neither a store nor a secret.
type localData struct{ *env }

// existing returns nil if the default folder holds no data, and an error if --data or --db holds none.
func (l localData) existing(ctx context.Context) (_ *node.Stores, err error) {
	if l.stores != nil {
		return l.stores, nil
	}
	settings := l.settings()
	switch exists, err := node.Exists(ctx, settings); {
	case err != nil, !exists && l.Data == "" && l.DB == "":
		return nil, err
	case !exists:
		return l.openExisting()
	}
	settings.AppSecret = rand.Text() // given any secret, the stores do not create one
	l.stores, err = node.OpenStores(ctx, settings)
	return l.stores, err
}

func (l localData) Secret(ctx context.Context) (string, error) {
	stores, err := l.existing(ctx)
	if stores == nil {
		return "", err
	}
	return stores.Campaigns.KeptSecret(ctx, "app")
}

func (l localData) Places(ctx context.Context, campaign string, size int, seed uint64) (places []geo.Point, err error) {
	stores, err := l.existing(ctx)
	if stores == nil {
		return nil, err
	}
	areas, err := playAreas(ctx, stores, campaign)
	if err != nil {
		return nil, err
	}
	random := mathrand.New(mathrand.NewPCG(seed, 0))
	random.Shuffle(len(areas), func(i, j int) { areas[i], areas[j] = areas[j], areas[i] })
	areas = areas[:min(len(areas), maxSampledSets)]
	for _, g := range areas {
		sample, err := stores.Places.Sample(ctx, g.set, size/len(areas), random, g.covers)
		if err != nil {
			return nil, err
		}
		places = append(places, sample...)
	}
	return places, nil
}

// playArea is the part of a set on which players can be expected.
type playArea struct {
	set    string
	covers func(district string) bool
}

// playAreas returns those of a campaign's tasks or, without a campaign, all sets.
func playAreas(ctx context.Context, stores *node.Stores, campaign string) (areas []playArea, err error) {
	if campaign == "" {
		sets, err := stores.Places.Sets(ctx)
		for _, set := range sets {
			areas = append(areas, playArea{set.ID, func(string) bool { return true }})
		}
		return areas, err
	}
	revision, err := stores.Desk.Terms(ctx, commandActor(), admin.Ref{ID: campaign})
	if err != nil {
		return nil, fmt.Errorf("in the local data, %w; name the server's with --data or --db, or give --around", err)
	}
	for i := range revision.Campaign.Tasks {
		if task := &revision.Campaign.Tasks[i]; task.Claim.HasPoints() {
			areas = append(areas, playArea{task.Set, func(district string) bool { return revision.Covers(task, district) }})
		}
	}
	return areas, nil
}
