package cli

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/lottery"
)

// roundsListed keeps a long campaign's report readable.
const roundsListed = 48

func describeSimulation(t *text, c *config.Campaign, crowd lottery.SimulationOptions, r *lottery.Simulation) {
	t.line("Simulated %s with %s in %s, seed %d.", c.ID, count(crowd.Players, "player"), count(r.Districts, "district"), crowd.Seed)
	t.line("Assumed: all come to every round within %s of its start, draw every %s on average,", crowd.Arrival, crowd.DrawEvery)
	t.line("and stay until they have used their tries at up to %s of each task.", count(crowd.Points, "point"))
	for _, prize := range r.Prizes {
		describeSimulatedPrize(t, c, prize)
	}
	t.line("\nIn all: %s, %s for %s, %s missed.", count(r.Draws, "draw"), count(r.Wins, "win"), count(r.Winners, "player"), number(r.Misses))
	if r.SpentMinor > 0 {
		t.line("Cash spent: %s", money(c.Currency, r.SpentMinor))
	}
	if len(r.Refusals) > 0 {
		t.line("Refused, roughly:")
	}
	for _, code := range slices.Sorted(maps.Keys(r.Refusals)) {
		t.line("  %s\t%s", code, number(r.Refusals[code]))
	}
}

func describeSimulatedPrize(t *text, c *config.Campaign, p lottery.SimulatedPrize) {
	spent, budget := func(int64) string { return "-" }, ""
	if p.Kind == config.Cash {
		spent = func(minor int64) string { return money(c.Currency, minor) }
		budget = fmt.Sprintf(", %s of %s spent", spent(p.SpentMinor), spent(p.BudgetMinor))
	}
	t.line("\nPrize %s (%s): %s of %s won%s", p.Prize, p.Kind, number(p.Wins), number(p.Stock), budget)
	if len(p.Rounds) > 0 {
		t.line("  round\tstock\twins\tspent\tsold out")
	}
	for _, round := range p.Rounds[:min(len(p.Rounds), roundsListed)] {
		t.line("  %s\t%s\t%s\t%s\t%s", round.Start.Format(minuteLayout), number(round.Stock), number(round.Wins), spent(round.SpentMinor), sellOut(round))
	}
	if more := len(p.Rounds) - roundsListed; more > 0 {
		t.line("  and %s, which --json lists", count(more, "more round"))
	}
}

func sellOut(r lottery.SimulatedRound) string {
	switch {
	case r.Stock == 0:
		return "before the round"
	case r.PoolsSoldOut == 0:
		return "no"
	case r.SoldOutSeconds == nil:
		return fmt.Sprintf("%s of %s, the first after %s", number(r.PoolsSoldOut), count(r.Pools, "pool"), elapsed(*r.FirstSoldOutSeconds))
	case r.Pools > 1:
		return fmt.Sprintf("after %s, the first of %s after %s", elapsed(*r.SoldOutSeconds), count(r.Pools, "pool"), elapsed(*r.FirstSoldOutSeconds))
	}
	return "after " + elapsed(*r.SoldOutSeconds).String()
}

func elapsed(seconds float64) time.Duration {
	d := time.Duration(seconds * float64(time.Second))
	if d < time.Second {
		return d.Round(time.Millisecond)
	}
	return d.Round(time.Second)
}
