package config_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/redrain/redrain/config"
)

func TestDocumentedExample(t *testing.T) {
	t.Parallel()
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

func TestValuesAreReadAsWritten(t *testing.T) {
	t.Parallel()
	c := parse(t, edited(t, "id: walk", "id: 007", "tries: 1", "tries: 010\n    districts: [01001, 1e3, 0x1F, 2022072512345928259, 1.10, no, 1_0]"))
	task := c.Tasks[0]
	same(t, "007", c.ID)
	same(t, []string{"01001", "0x1F", "1.10", "1_0", "1e3", "2022072512345928259", "no"}, task.Districts)
	same(t, 10, task.Tries)
	same(t, 1999, task.Drops[0].BudgetMinor)
	same(t, config.Certain, task.Drops[0].Chance+task.Drops[1].Chance+task.Drops[2].Chance)
	same(t, 0.33, task.Drops[0].Chance.Float64())
	same(t, "0.00001", parse(t, edited(t, "0.33", "1e-05")).Tasks[0].Drops[0].Chance.String())
	same(t, []string{"0", "1"}, []string{config.Chance(0).String(), config.Certain.String()})
}

func TestCurrenciesHaveISODecimals(t *testing.T) {
	t.Parallel()
	for code, want := range map[string]int64{"JPY": 20, "ISK": 20, "EUR": 2000, "IDR": 2000, "COP": 2000, "KWD": 20000, "IQD": 20000} {
		c := parse(t, edited(t, "CNY", code, "0.30", "1", "8.88", "8", "19.99", "20.0"))
		same(t, want, c.Tasks[0].Drops[0].BudgetMinor)
	}
	same(t, "0.005", config.Currency{Decimals: 3}.Format(5))
	same(t, "-0.50", config.Currency{Decimals: 2}.Format(-50))
	same(t, "500", config.Currency{}.Format(500))
}

func TestParamsKeepOrderDigitsAndText(t *testing.T) {
	t.Parallel()
	c := parse(t, small+"params:\n  z: 12345678901234567890.10\n  zip: 01001\n  a: [True, ~, '1', no, <b>, !!str 5]\n  terms: |\n    one\n    two\n")
	same(t, `{"z":12345678901234567890.10,"zip":"01001","a":[true,null,"1","no","<b>","5"],"terms":"one\ntwo\n"}`, string(c.Params))
}

func TestFormsOfOneFile(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{
		"BOM and CRLF":  "\uFEFF" + strings.ReplaceAll(small, "\n", "\r\n"),
		"markers":       "%YAML 1.2\n---\n# a walk\n" + small + "...\n",
		"tabs":          edited(t, "tries: 1", "tries:\t1\t# a\tb", "stock: 20", "stock: \t20\t"),
		"no last break": strings.TrimSpace(small),
		"RFC 3339":      edited(t, "2027-02-01 00:00", "2027-01-31T16:00:00.000Z", "2027-02-04 00:00", "2027-02-04"),
		"null":          edited(t, "tries: 1", "tries: null"),
		"unsorted":      edited(t, `"11:00-12:00", "19:00-21:00"`, "19:00 - 21:00, 11:00-12:00"),
		"merges": edited(t, "{prize: latte,", "&a {prize: latte,",
			"{prize: card, chance: 0.11, stock: 30}", "{stock: 30, <<: [{prize: card, chance: 0.11}, *a]}"),
		"block merge": edited(t, "    tries: 1", "    # shared\n    <<: {tries: 1, pois: other}"),
		"aliases":     edited(t, "{id: cafe", "{id: &m cafe", "merchant: cafe}", "merchant: *m }"),
	} {
		t.Run(name, func(t *testing.T) { same(t, parse(t, small), parse(t, text)) })
	}
}

// Other YAML parsers refuse these, or read them differently.
func TestWhatOnlySomeParsersRead(t *testing.T) {
	t.Parallel()
	for written, want := range map[string]string{
		`{a: "\ud83e\udde7"}`:   `{"a":"🧧"}`,
		"{a: &咖啡 1, b: *咖啡 }":   `{"a":1,"b":1}`,
		"{a: \"x\u0085y\"}":     `{"a":"x\u0085y"}`,
		"{a: 1} # one\u2028two": `{"a":1}`,
		"{a: /a.png?v=2}":       `{"a":"/a.png?v=2"}`,
	} {
		same(t, want, string(parse(t, small+"params: "+written).Params))
	}
}

func TestIDsDifferByCase(t *testing.T) {
	t.Parallel()
	c := parse(t, edited(t, "tasks:", "  - {id: Card, kind: coupon, codes: imported}\ntasks:"))
	lower, _ := c.Prize("card")
	upper, _ := c.Prize("Card")
	_, found := c.Prize("CARD")
	same(t, []bool{false, true, false}, []bool{lower.ImportedCodes, upper.ImportedCodes, found})
}

func withTasks(count int) string {
	var text strings.Builder
	text.WriteString(small)
	for i := range count {
		fmt.Fprintf(&text, "  - id: t%d\n    pois: stores\n    drops:\n    - {prize: card, chance: 0.5, stock: %d}\n", i, i)
	}
	return text.String()
}

func TestThousandsOfTasks(t *testing.T) {
	t.Parallel()
	task, ok := parse(t, withTasks(5000)).Task("t4999")
	if !ok || task.Drops[0].Stock != 4999 {
		t.Fatalf("got %+v", task)
	}
}

func BenchmarkParse5000Tasks(b *testing.B) {
	text := withTasks(5000)
	for b.Loop() {
		parse(b, text)
	}
}
