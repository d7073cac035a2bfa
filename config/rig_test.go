package config_test

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/testrig"
)

func TestMain(m *testing.M) { testrig.Main(m) }

// small is the file that most tests edit. They rely on its line numbers.
const small = `id: walk
name: Walk
time_zone: Asia/Shanghai
start: 2027-02-01 00:00
end: 2027-02-04 00:00
rounds: ["11:00-12:00", "19:00-21:00"]
currency: CNY
limits: {wins: 3}
merchants: [{id: cafe, logo: /cafe.png}]
prizes:
  - {id: cash, kind: cash, min: 0.30, max: 8.88}
  - {id: latte, kind: coupon, merchant: cafe}
  - {id: card, kind: item}
tasks:
  - id: rain
    pois: stores
    tries: 1
    drops:
      - {prize: cash, chance: 0.33, stock: 10, budget: 19.99}
      - {prize: latte, chance: 0.56, stock: 20}
      - {prize: card, chance: 0.11, stock: 30}
`

// failer is what testing.T, testing.B and rapid.T share.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// edited returns small with each old text replaced by the new one after it.
func edited(t failer, oldNew ...string) string {
	t.Helper()
	text := small
	for i := 0; i < len(oldNew); i += 2 {
		if !strings.Contains(text, oldNew[i]) {
			t.Fatalf("the file has no %q", oldNew[i])
		}
		text = strings.Replace(text, oldNew[i], oldNew[i+1], 1)
	}
	return text
}

func parse(t failer, text string) *config.Campaign {
	t.Helper()
	c, err := config.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%v\nin:\n%.3000s", err, text)
	}
	return c
}

func problemsOf(t failer, text string) config.Problems {
	t.Helper()
	c, err := config.Parse([]byte(text))
	problems, ok := errors.AsType[config.Problems](err)
	if !ok || c != nil || len(problems) == 0 {
		t.Fatalf("want problems, got error %v in:\n%.3000s", err, text)
	}
	return problems
}

func same[T any](t failer, want, got T) {
	t.Helper()
	zones := cmp.Comparer(func(a, b *time.Location) bool { return a.String() == b.String() })
	if diff := cmp.Diff(want, got, zones, cmpopts.IgnoreUnexported(config.Campaign{})); diff != "" {
		t.Fatalf("-want +got:\n%s", diff)
	}
}

func at(t failer, text string) time.Time {
	t.Helper()
	instant, err := time.Parse(time.RFC3339, text)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return instant
}

func documentedExample(t failer) string {
	t.Helper()
	page, err := os.ReadFile("../docs/organiser/campaign-file.md")
	if err != nil {
		t.Fatalf("%v", err)
	}
	_, rest, _ := strings.Cut(string(page), "```yaml\n")
	example, _, _ := strings.Cut(rest, "```")
	return example
}

func TestDocumentedExample(t *testing.T) {
	start, end := at(t, "2027-03-26T00:00:00+01:00"), at(t, "2027-03-30T00:00:00+02:00")
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	c := parse(t, documentedExample(t))
	same(t, &config.Campaign{
		ID: "lanterns", Name: "Harbour lantern walk", Zone: berlin, Start: start, End: end,
		Rounds:            []config.Window{{Start: 12 * time.Hour, End: 14 * time.Hour}, {Start: 21 * time.Hour, End: 25 * time.Hour}},
		Currency:          config.Currency{Code: "EUR", Decimals: 2},
		ClaimRadiusMeters: 60,
		Limits:            config.Limits{Wins: 12, WinsPerDay: 4, Cooldown: 30 * time.Second, MaxSpeedKmh: 300, MaxAccuracyMeters: 150},
		Params:            []byte(`{"theme":"night","help":"https://example.com/lanterns"}`),
		Merchants:         []config.Merchant{{ID: "bakery", Name: "Quayside Bakery", Logo: "/img/bakery.png"}},
		Prizes: []config.Prize{
			{ID: "coins", Name: "Lucky coins", Kind: config.Cash, MinMinor: 50, MaxMinor: 1999, PerUser: 2, Payout: config.PayoutWebhook, CollectWithin: 168 * time.Hour},
			{ID: "bun", Name: "Cinnamon bun", Kind: config.Coupon, Merchant: "bakery", PerUserPerDay: 1, Expires: at(t, "2027-05-01T00:00:00+02:00")},
			{ID: "lantern", Name: "Paper lantern", Kind: config.Item, Rate: config.Rate{Count: 50, Per: time.Second}},
		},
		Tasks: []config.Task{{
			ID: "quays", Name: "Along the quays", Set: "piers", Start: start, End: end,
			Districts: []string{"01001", "01002"}, PerDistrict: true, PerRound: true, Tries: 1,
			Drops: []config.Drop{
				{Prize: "coins", Chance: config.Certain / 10, Stock: 40, BudgetMinor: 12000, EvenPace: true},
				{Prize: "lantern", Fallback: true, Stock: 5000},
			},
		}, {
			ID: "breakfast", Name: "breakfast", Set: "bakeries", Merchant: "bakery", Start: at(t, "2027-03-28T00:00:00+01:00"), End: end, Tries: 2,
			Drops: []config.Drop{
				{Prize: "bun", Chance: config.Certain / 4, Stock: 300, Pace: config.Rate{Count: 10, Per: time.Minute}},
				{Prize: "lantern", Fallback: true, Stock: 800},
			},
		}},
	}, c)
	same(t, 9, len(c.RoundsOf(nil)))
	same(t, []string{"bakeries", "piers"}, c.Sets())
}
