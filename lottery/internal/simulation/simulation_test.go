package simulation

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/geo"
)

// Four rounds of an hour.
const head = `
id: spring
name: Spring
time_zone: Asia/Shanghai
start: 2027-02-01 00:00
end: 2027-02-03 00:00
rounds: ["12:00-13:00", "20:00-21:00"]
currency: CNY
`

const cash = "{id: cash, kind: cash, min: 0.30, max: 8.88}"

func file(prizes, task, drops string) string {
	return fmt.Sprintf("%sprizes: [%s]\ntasks: [{id: rain, pois: shops, %s, drops: [%s]}]\n", head, prizes, task, drops)
}

func crowd(players int, points ...int64) Options {
	census := map[string]int64{}
	for i, n := range points {
		census[fmt.Sprint("d", i)] = n
	}
	return Options{Players: players, Seed: 1, Arrival: time.Minute, DrawEvery: 30 * time.Second, Points: 10,
		Sets: map[string]config.SetFacts{"shops": {Points: 1, Districts: census}}}
}

func many(districts int) (points []int64) {
	for range districts {
		points = append(points, 100)
	}
	return points
}

func try(ctx context.Context, t testing.TB, text string, options Options) (*Report, error) {
	t.Helper()
	campaign, err := config.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	facts := config.Facts{Sets: options.Sets, Places: map[string][]string{}}
	for _, task := range campaign.Tasks {
		for _, points := range options.Sets[task.Set].Districts {
			for i := int64(0); task.PerPOI && i < points; i++ {
				facts.Places[task.ID] = append(facts.Places[task.ID], fmt.Sprint("p", len(facts.Places[task.ID])))
			}
		}
	}
	revision, _, err := campaign.Resolve(facts)
	if err != nil {
		t.Fatal(err)
	}
	return Run(ctx, revision, options)
}

// play also checks that rounds and series add up to the totals.
func play(t testing.TB, text string, options Options) *Report {
	t.Helper()
	r, err := try(t.Context(), t, text, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range r.Prizes {
		var rounds, series Step
		for _, round := range p.Rounds {
			rounds = Step{rounds.Wins + round.Wins, rounds.SpentMinor + round.SpentMinor}
		}
		for _, step := range p.Series {
			series = Step{series.Wins + step.Wins, series.SpentMinor + step.SpentMinor}
		}
		if total := (Step{p.Wins, p.SpentMinor}); rounds != total || series != total {
			t.Errorf("%s: rounds %v and series %v, want %v", p.Prize, rounds, series, total)
		}
	}
	return r
}

func TestSeedDecidesTheReport(t *testing.T) {
	text := file(cash, "per: [district, round]", "{prize: cash, chance: 0.2, stock: 50, budget: 99, pace: 1/s}") + "limits: {cooldown: 1m}"
	options := crowd(500, 10, 20, 30)
	first := play(t, text, options)
	if !reflect.DeepEqual(first, play(t, text, options)) {
		t.Error("one seed gave two reports")
	}
	options.Seed++
	if reflect.DeepEqual(first, play(t, text, options)) {
		t.Error("two seeds gave one report")
	}
}

func TestSellOutTimeFollowsThePace(t *testing.T) {
	for pace, want := range map[string][2]float64{
		"":             {6, 10}, // 2.8 t² draws in t seconds, and 200 are needed
		", pace: even": {3564, 3565},
		", pace: 2/s":  {49, 53},
	} {
		p := play(t, file(cash, "per: [round]", "{prize: cash, chance: 0.5, stock: 100, budget: 250"+pace+"}"), crowd(10_000, 50, 50)).Prizes[0]
		if len(p.Rounds) != 4 || p.SpentMinor != 100_000 || p.BudgetMinor != 100_000 {
			t.Fatalf("%q: %d rounds spent %d of %d", pace, len(p.Rounds), p.SpentMinor, p.BudgetMinor)
		}
		for _, round := range p.Rounds {
			if got := *round.SoldOutSeconds; got < want[0] || got > want[1] || round.SpentMinor != 25_000 {
				t.Errorf("%q: spent %d in %g s, want 25000 in %v", pace, round.SpentMinor, got, want)
			}
		}
	}
}

func TestWinsFollowFromTheRules(t *testing.T) {
	const plenty = "{prize: card, chance: 1, stock: 1000000}"
	card := func(terms string) string { return "{id: card, kind: item" + terms + "}" }
	for name, c := range map[string]struct {
		text string
		wins int64
	}{
		"tries at real points": {file(card(""), "tries: 2", plenty), 4 * 2 * (10*3 + 90*10)},
		"per user":             {file(card(", per_user: 3"), "tries: 1", plenty), 300},
		"per day":              {file(card(", per_user_per_day: 1"), "tries: 1", plenty), 200},
		"campaign":             {file(card(""), "tries: 1", plenty) + "limits: {wins: 5, max_accuracy: 5}", 500},
		"cooldown":             {file(card(", cooldown: 35m"), "tries: 1", plenty), 800},
		"late task":            {file(card(""), "start: 2027-02-02 20:30", plenty), 930},
		"one district":         {file(card(", per_user: 99"), "districts: [d0]", plenty), 4 * 100 * 3},
		"one pool for all":     {file(card(""), "tries: 1", "{prize: card, chance: 1, stock: 77, pace: even}"), 77},
		"codes":                {file("{id: card, kind: coupon, codes: imported}", "per: [district]", plenty), 42},
	} {
		options := crowd(100, 3, 27)
		options.Codes = map[string]int64{"card": 42}
		if r := play(t, c.text, options); r.Wins != c.wins {
			t.Errorf("%s: %d wins, want %d", name, r.Wins, c.wins)
		}
	}
}

func TestRateHoldsAcrossDistricts(t *testing.T) {
	text := file("{id: card, kind: item, rate: 1/s}", "per: [district, round], start: 2027-02-02 20:00", "{prize: card, chance: 0.5, stock: 1000}")
	for _, round := range play(t, text, crowd(20_000, many(100)...)).Prizes[0].Rounds {
		if round.Wins < 3450 || round.Wins > 3601 {
			t.Errorf("%d wins in an hour at 1/s", round.Wins)
		}
	}
}

func TestQuotaOnOnePrizeLeavesAnotherItsPace(t *testing.T) {
	text := file(cash+", {id: card, kind: item, per_user: 1}", "per: [round]",
		"{prize: cash, chance: 0.5, stock: 500, budget: 900, pace: even}, {prize: card, fallback: true, stock: 99999}")
	r := play(t, text, crowd(5000, 100))
	if r.Prizes[0].Wins != 2000 || r.Prizes[1].Wins != 5000 || r.Winners != 5000 {
		t.Errorf("%d packets and %d cards for %d winners", r.Prizes[0].Wins, r.Prizes[1].Wins, r.Winners)
	}
}

func TestSlowArrivalSpreadsTheWins(t *testing.T) {
	options := crowd(2000, 1)
	options.Arrival = 24 * time.Hour
	r := play(t, file("{id: card, kind: item}", "per: [round]", "{prize: card, chance: 1, stock: 1000}"), options)
	if got := *r.Prizes[0].Rounds[0].SoldOutSeconds; got < 1800 || got > 1860 || r.Refusals["sold_out"] != 4000 {
		t.Errorf("half the crowd had won after %g s, and the rest heard %v", got, r.Refusals)
	}
}

func TestRefusesAndStops(t *testing.T) {
	text := file("{id: card, kind: item}", "tries: 1000", "{prize: card, chance: 0.001, stock: 1000000000}")
	for want, options := range map[string]Options{"players must be": crowd(0, 1), "the draws to expect": crowd(100_000, 100)} {
		if _, err := try(t.Context(), t, text, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := try(ctx, t, text, crowd(1000, 100)); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

func BenchmarkRun(b *testing.B) {
	for _, c := range []struct {
		name, end, per     string
		players, districts int
	}{
		{"million players", "2027-02-03", "round", 1_000_000, 10},
		{"3000 districts, 40 rounds", "2027-02-21", "district, round", 1_000_000, 3000},
		{"a year", "2028-02-01", "round", 1_000_000, 10},
	} {
		text := file(cash, "per: ["+c.per+"]", "{prize: cash, chance: 0.5, stock: 10, budget: 25, pace: even}")
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				play(b, strings.Replace(text, "2027-02-03", c.end, 1), crowd(c.players, many(c.districts)...))
			}
		})
	}
}

func TestPointsInFinerDistrictsShareTheListedOnesPool(t *testing.T) {
	options := crowd(300)
	options.Sets["shops"] = config.SetFacts{Points: 300, Chains: map[geo.DistrictChain]int64{
		geo.NewDistrictChain("bay", "city"): 100, geo.NewDistrictChain("hill", "city"): 100, geo.NewDistrictChain("port", "city"): 100, "afar": 100,
	}}
	r := play(t, file("{id: card, kind: item}", "per: [district], districts: [city, port]", "{prize: card, chance: 1, stock: 7}"), options)
	if r.Wins != 14 || r.Districts != 3 {
		t.Errorf("%d wins in %d districts, want two pools of 7 won in three", r.Wins, r.Districts)
	}
}
