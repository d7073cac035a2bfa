package bench_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/app/api"
	"github.com/redrain/redrain/internal/app/bench"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/internal/limit"
	"github.com/redrain/redrain/internal/testrig"
	"github.com/redrain/redrain/lottery"
)

var shopA, shopC = geo.Point{Lat: 31.1774276, Lng: 121.5272106}, geo.Point{Lat: 31.2, Lng: 121.45}

// front serves a node over https, and notes the campaign of each draw.
type front struct {
	*apptest.Node
	options bench.Options

	mu        sync.Mutex
	campaigns map[string]int
	// loseEvery makes every nth answer to a draw get lost after the node has given it.
	loseEvery, draws int
}

func newFront(t *testing.T, limits api.Limits, edits ...string) *front {
	if testing.Short() {
		t.Skip("it sends real load to a node")
	}
	edits = append(edits, "stock: 3", "stock: 100000")
	f := &front{Node: apptest.Start(t, node.Settings{Limits: limits}).OpenTown(edits...), campaigns: map[string]int{}}
	server := httptest.NewTLSServer(http.StripPrefix("/game", f))
	t.Cleanup(server.Close)
	f.options = bench.Options{
		URL: server.URL + "/game/", TLS: server.Client().Transport.(*http.Transport).TLSClientConfig,
		Campaign: "spring", Secret: apptest.Secret, Around: []geo.Point{shopA, shopC}, Mix: bench.Mix{1, 1, 1},
		Duration: time.Minute, Timeout: time.Minute, Players: 4, Connections: 2, Seed: 1,
	}
	return f
}

func (f *front) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodPost && f.noteDraw(r) {
		f.Server.ServeHTTP(httptest.NewRecorder(), r)
		panic(http.ErrAbortHandler)
	}
	f.Server.ServeHTTP(w, r)
}

func (f *front) noteDraw(r *http.Request) (lose bool) {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	var draw struct{ Campaign string }
	_ = json.Unmarshal(body, &draw)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.campaigns[draw.Campaign]++
	f.draws++
	return f.loseEvery > 0 && f.draws%f.loseEvery == 0 && f.draws < 30
}

// play runs until enough has been completed, so that a slow machine changes nothing.
func (f *front) play(t *testing.T) (*bench.Rehearsal, *bench.Report) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var completed int64
	f.options.EachSecond = func(s bench.Second) {
		if completed += s.Completed[bench.Nearby] + s.Completed[bench.Draw]; completed >= 100 && (f.loseEvery == 0 || s.Failed[bench.Draw] == 0) {
			stop()
		}
	}
	rehearsal, err := bench.Prepare(ctx, f.options)
	apptest.Must(t, err)
	report, err := rehearsal.Run(ctx)
	apptest.Must(t, err)
	return rehearsal, report
}

func (f *front) wantAwards(t *testing.T, want int64) {
	t.Helper()
	audit, err := f.Stores().Ledger.Verify(t.Context(), func(fault lottery.Fault) { t.Error(fault) })
	if err != nil || audit.Awards != want {
		t.Errorf("the ledger has %d awards (%v), want %d", audit.Awards, err, want)
	}
}

func outcomes(k bench.KindReport) string {
	var names []string
	for _, answer := range k.Answers {
		names = append(names, answer.String())
	}
	return strings.Join(names, ", ")
}

func TestPlayersPassEveryCheckAndDrawOnlyFromTheNamedCampaign(t *testing.T) {
	t.Parallel()
	// The node's clock stands still, so any move of over 500 m would be too fast.
	f := newFront(t, api.Limits{}, "prizes:", "currency: CNY\nclaim_radius: 10\nlimits: {max_accuracy: 5}\nprizes:",
		"kind: item", "kind: cash, min: 1.00, max: 1.00, payout: wechat", "chance: 1,", "chance: 1, budget: 100000.00,", "pois: shops", "pois: shops\n    tries: 2")
	f.Apply(apptest.Edit(apptest.Campaign, "id: spring", "id: other"))
	f.Refresh()
	rehearsal, report := f.play(t)
	nearby, district, draw := report.Kinds[0], report.Kinds[1], report.Kinds[2]
	if outcomes(nearby) != "200" || outcomes(draw) != "200 won" || !strings.Contains(outcomes(district), "304") || district.Failed > 0 {
		t.Errorf("got %s; %s; %s", outcomes(nearby), outcomes(district), outcomes(draw))
	}
	if got, want := fmt.Sprint(f.campaigns), fmt.Sprintf("map[spring:%d]", draw.Sent); got != want {
		t.Errorf("the draws went to %s, want %s", got, want)
	}
	f.wantAwards(t, draw.Completed)
	page, err := f.Stores().Desk.Orders(t.Context(), apptest.Owner(), admin.OrderFilter{})
	apptest.Must(t, err)
	if user := page.Orders[0].User; !strings.HasPrefix(user, rehearsal.Prefix) || !strings.HasPrefix(user, "bench-") {
		t.Errorf("%s won, and the prefix is %s", user, rehearsal.Prefix)
	}
}

func TestPlayersStayWithinATasksOwnReach(t *testing.T) {
	t.Parallel()
	_, report := newFront(t, api.Limits{}, "pois: shops", "pois: shops\n    claim_radius: 10").play(t)
	if got := outcomes(report.Kinds[2]); got != "200 won" {
		t.Errorf("got %s", got)
	}
}

func TestWithoutACampaignNothingIsDrawn(t *testing.T) {
	t.Parallel()
	f := newFront(t, api.Limits{})
	f.options.Campaign = ""
	if _, report := f.play(t); len(f.campaigns) > 0 || len(report.Kinds) != 2 || report.Kinds[0].Completed == 0 {
		t.Errorf("drew from %v, and reported %+v", f.campaigns, report)
	}
}

func TestALostAnswerIsAskedForAgainAndWinsOnce(t *testing.T) {
	t.Parallel()
	f := newFront(t, api.Limits{})
	f.loseEvery, f.options.Mix = 10, bench.Mix{bench.Draw: 1}
	_, report := f.play(t)
	draw := report.Kinds[0]
	if draw.Resent == 0 || draw.Resent != draw.Failed || draw.Unknown != 0 || outcomes(draw) != "200 won, connection_failed" {
		t.Errorf("got %+v", draw)
	}
	f.wantAwards(t, draw.Sent)
}

func TestTroubleIsNamedBeforeAnyDraw(t *testing.T) {
	t.Parallel()
	hourly := limit.Rate{Count: 20, Per: time.Hour}
	for want, c := range map[string]struct {
		limits api.Limits
		spoil  func(*testing.T, *front)
	}{
		"does not accept the secret":       {spoil: func(_ *testing.T, f *front) { f.options.Secret += "x" }},
		"need the server's app secret":     {spoil: func(_ *testing.T, f *front) { f.options.Secret = "" }},
		"live or coming are: spring":       {spoil: func(_ *testing.T, f *front) { f.options.Campaign = "autumn" }},
		"closed until 2027-02-01T19:00:00": {spoil: func(_ *testing.T, f *front) { f.SetTime("2027-02-01T13:00:00+08:00"); f.Refresh() }},
		"no live point near --around":      {spoil: func(_ *testing.T, f *front) { f.options.Around = []geo.Point{{}} }},
		"nowhere for players to stand":     {spoil: func(_ *testing.T, f *front) { f.options.Around = nil }},
		"not as redrain does":              {spoil: func(_ *testing.T, f *front) { f.options.URL = strings.TrimSuffix(f.options.URL, "game/") }},
		"SSL_CERT_FILE":                    {spoil: func(_ *testing.T, f *front) { f.options.TLS = nil }},
		"--address-rate-limit off":         {api.Limits{Address: hourly}, func(*testing.T, *front) {}},
		"that the server runs": {spoil: func(t *testing.T, f *front) {
			proxy := testrig.NewProxy(t, f.options.URL)
			proxy.Cut()
			f.options.URL = proxy.URL
		}},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			f := newFront(t, c.limits)
			c.spoil(t, f)
			if _, err := bench.Prepare(t.Context(), f.options); err == nil || !strings.Contains(err.Error(), want) || len(f.campaigns) > 0 {
				t.Errorf("got %v, and draws from %v", err, f.campaigns)
			}
		})
	}
	f := newFront(t, api.Limits{Player: hourly})
	f.options.Duration = time.Hour
	rehearsal, err := bench.Prepare(t.Context(), f.options)
	apptest.Must(t, err)
	if got := strings.Join(rehearsal.Warnings, "\n"); !strings.Contains(got, "--rate-limit off") || !strings.Contains(got, "closes in 30m") {
		t.Errorf("the warnings are %q", got)
	}
}
