package simulation

import (
	"strings"
	"testing"

	"github.com/redrain/redrain/config"
)

const card = "{id: card, kind: item}"

func TestPoolsOfPlacesAndWeights(t *testing.T) {
	drop := func(stock string) string { return "{prize: card, chance: 1, stock: " + stock + "}" }
	for name, c := range map[string]struct {
		text        string
		options     Options
		stock, wins int64
	}{
		"every place empties":        {file(card, "per: [poi]", drop("3")), crowd(100, 30), 90, 90},
		"in every round":             {file(card, "per: [poi, round]", drop("3")), crowd(100, 30), 360, 360},
		"tries count at each place":  {file(card, "per: [poi], tries: 2", drop("9999")), crowd(100, 4), 4 * 9999, 4 * 100 * 4 * 2},
		"the last place gives once":  {file(card, "per: [poi], weights: {p0: 0, p1: 0, p2: 1000}", drop("1")), crowd(100, 3), 1000, 400},
		"each round has new places":  {file(card, "per: [poi]", drop("1")), crowd(5, 1000), 1000, 4 * 5 * 10},
		"cooldowns keep the walk":    {file("{id: card, kind: item, cooldown: 1m}", "per: [poi, round]", drop("1")), crowd(10, 100), 400, 400},
		"the most places":            {file(card, "per: [poi], end: 2027-02-01 13:00", drop("1")), crowd(10_000, config.MaxPlaces), 100_000, 100_000},
		"districts by their weights": {file(card, "per: [district], weights: {d1: 5}", drop("7")), crowd(100, 3, 27), 42, 42},
		"districts by their points":  {file(card, "per: [district, round], weights: points", drop("2")), crowd(100, 3, 27), 240, 240},
	} {
		p := play(t, c.text, c.options).Prizes[0]
		if p.Stock != c.stock || p.Wins != c.wins {
			t.Errorf("%s: %d of %d won, want %d of %d", name, p.Wins, p.Stock, c.wins, c.stock)
		}
		if first := p.Rounds[0]; (first.Wins == first.Stock) != (first.PoolsSoldOut == first.Pools) {
			t.Errorf("%s: %d of %d won, and %d of %d pools empty", name, first.Wins, first.Stock, first.PoolsSoldOut, first.Pools)
		}
	}
}

func TestWeightedCashIsPaidInStepsToTheLastUnit(t *testing.T) {
	text := file("{id: cash, kind: cash, min: 10, max: 100, step: 5}", "per: [poi], weights: {p1: 3}", "{prize: cash, chance: 0.1, stock: 5, budget: 200, pace: even}")
	p := play(t, text, crowd(1000, 20)).Prizes[0]
	if p.Wins != 22*5 || p.SpentMinor != 22*20_000 || p.BudgetMinor != p.SpentMinor {
		t.Errorf("%d wins spent %d of %d", p.Wins, p.SpentMinor, p.BudgetMinor)
	}
	for _, step := range p.Series {
		if step.SpentMinor%500 != 0 {
			t.Errorf("%d is not in steps of 500", step.SpentMinor)
		}
	}
}

func TestRateHoldsAcrossPlacesThatAreMostlyDeserted(t *testing.T) {
	text := file("{id: card, kind: item, rate: 10/m}", "per: [poi], start: 2027-02-02 20:00", "{prize: card, chance: 1, stock: 1000}")
	if wins := play(t, text, crowd(200, 20_000)).Wins; wins < 590 || wins > 610 {
		t.Errorf("%d wins in an hour at 10/m", wins)
	}
}

func TestRefusesTooManyVisits(t *testing.T) {
	options := crowd(1_000_000, 1000)
	options.Points = 1000
	_, err := try(t.Context(), t, file(card, "per: [poi]", "{prize: card, chance: 1, stock: 1}"), options)
	if err == nil || !strings.Contains(err.Error(), "places visited") {
		t.Errorf("got %v", err)
	}
}
