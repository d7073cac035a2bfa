package collector

import (
	"context"
	"encoding/json"
	"log/slog"
	"maps"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redrain/redrain/config"
)

// spring opens an hour after the start of a synctest bubble's clock.
const spring = `id: spring
name: Spring
time_zone: UTC
start: 2000-01-01 00:00
end: 2000-01-02 00:00
rounds: ["01:00-02:00", "03:00-04:00"]
merchants: [{id: cafe, name: Café}]
prizes:
  - {id: card, name: Card, kind: item}
  - {id: latte, name: Latte, kind: coupon, merchant: cafe}
tasks:
  - {id: rain, pois: shops, per: [district, round], drops: [{prize: card, chance: 0.5, stock: 10}]}
  - {id: coffee, pois: shops, drops: [{prize: latte, chance: 0.5, stock: 100}]}
`

// twoDistricts has every set's points in the east and the west.
type twoDistricts struct{}

func (twoDistricts) SetNumber(set string) (int, bool)      { return 0, set != "unbuilt" && set != "" }
func (twoDistricts) DistrictsOf(string) []string           { return []string{"east", "west"} }
func (twoDistricts) DistrictName(id string) (string, bool) { return strings.ToUpper(id), true }

// rig is a collector over counters that the test sets.
type rig struct {
	*Collector
	t      testing.TB
	layout *Layout

	mu       sync.Mutex
	counters Counters
	reads    int
	// trouble runs before each read, and may fail it.
	trouble func(context.Context) error
}

func newRig(t testing.TB, now func() time.Time, files ...string) *rig {
	t.Helper()
	facts := config.Facts{
		Sets:      map[string]config.SetFacts{"shops": {Points: 2, Districts: map[string]int64{"east": 1, "west": 1}}},
		Districts: map[string]bool{"east": true, "west": true},
	}
	var revisions []*config.Revision
	for _, file := range files {
		campaign, err := config.Parse([]byte(file))
		if err != nil {
			t.Fatal(err)
		}
		revision, _, err := campaign.Resolve(facts)
		if err != nil {
			t.Fatal(err)
		}
		revisions = append(revisions, revision)
	}
	r := &rig{t: t, layout: NewLayout(config.NewCatalog(revisions...), twoDistricts{}, nil)}
	r.counters = Counters{Issued: map[config.Pool]int64{}, CodesLeft: map[string]int64{}, Paused: map[string]bool{}}
	r.Collector = New(Options{Read: r.read, Layout: func() *Layout { return r.layout }, Now: now, Logger: slog.New(slog.DiscardHandler)})
	return r
}

// start runs the loop in a bubble, and returns 1 ms into the first round.
func start(t *testing.T, files ...string) *rig {
	t.Helper()
	time.Sleep(time.Hour)
	r := newRig(t, time.Now, files...)
	go r.Run(t.Context())
	time.Sleep(time.Millisecond)
	return r
}

func (r *rig) read(ctx context.Context, _ string, round int64) (Counters, error) {
	r.mu.Lock()
	r.reads++
	c, trouble := Counters{Issued: maps.Clone(r.counters.Issued), CodesLeft: maps.Clone(r.counters.CodesLeft), Paused: maps.Clone(r.counters.Paused)}, r.trouble
	r.mu.Unlock()
	maps.DeleteFunc(c.Issued, func(pool config.Pool, _ int64) bool { return pool.Round != 0 && pool.Round != round })
	if trouble != nil {
		return Counters{}, trouble(ctx)
	}
	return c, nil
}

// change edits the source, and lets one second pass.
func (r *rig) change(edit func()) {
	r.mu.Lock()
	edit()
	r.mu.Unlock()
	time.Sleep(time.Second)
}

func at(hour int) time.Time { return time.Date(2000, 1, 1, hour, 0, 0, 0, time.UTC) }

func cards(district string, hour int) config.Pool {
	return config.Pool{Round: at(hour).Unix(), Task: "rain", District: district, Prize: "card"}
}

func lattes() config.Pool { return config.Pool{Task: "coffee", Prize: "latte"} }

type districtJSON struct {
	districtDetail
	Stale bool      `json:"stale"`
	AsOf  time.Time `json:"as_of"`
}

// want checks a district's count and live tasks, and returns its answer.
func (r *rig) want(district string, remaining int64, live string) (got districtJSON) {
	r.t.Helper()
	board := r.Board(r.layout)
	if err := json.Unmarshal(board.District(district, "").Body, &got); err != nil {
		r.t.Fatal(err)
	}
	var tasks []string
	for _, number := range board.AppendLive(nil, 0, district, "") {
		_, task := r.layout.Task(number)
		tasks = append(tasks, task)
	}
	if got.Remaining != remaining || strings.Join(tasks, " ") != live {
		r.t.Errorf("%s at %s: %d remain and %v are live, want %d and [%s]", district, r.options.Now().UTC(), got.Remaining, tasks, remaining, live)
	}
	return got
}
