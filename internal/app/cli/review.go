package cli

import (
	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/config"
)

const minuteLayout = "2006-01-02 15:04"

func describeChanges(t *text, plan *admin.Plan) {
	c := plan.Revision.Campaign
	switch {
	case plan.Current == nil:
		t.line("New campaign %s: %s and %s, from %s to %s in %s.", c.ID, count(len(c.Tasks), "task"), count(len(c.RoundsOf(nil)), "round"),
			c.Start.In(c.Zone).Format(minuteLayout), c.End.In(c.Zone).Format(minuteLayout), c.Zone)
	case plan.Unchanged():
		t.line("Campaign %s has no changes since revision %d.", c.ID, plan.Current.Number)
	case len(plan.Changes) == 0:
		t.line("Campaign %s differs from revision %d only in the order of its lists.", c.ID, plan.Current.Number)
	default:
		t.line("Changes to %s since revision %d:", c.ID, plan.Current.Number)
	}
	for _, change := range plan.Changes {
		switch {
		case change.Before == "":
			t.line("  + %s: %s", change.Path, change.After)
		case change.After == "":
			t.line("  - %s: %s", change.Path, change.Before)
		default:
			t.line("  ~ %s: %s -> %s", change.Path, change.Before, change.After)
		}
	}
}

func describeCost(t *text, cost admin.Cost, campaign *config.Campaign) {
	t.line("\nWorst case, over all districts and rounds:")
	t.line("  prize\tkind\tpools\tstock\tissued\tbudget\trate")
	for _, p := range cost.Prizes {
		budget := "-"
		if p.Kind == config.Cash {
			budget = money(campaign.Currency, p.BudgetMinor)
		}
		t.line("  %s\t%s\t%s\t%s\t%s\t%s\t%s", p.Prize, p.Kind, number(p.Pools), number(p.Stock), number(p.Issued), budget, rate(p.PerSecond))
	}
	if cost.CashMinor > 0 {
		t.line("Cash in all: %s", money(campaign.Currency, cost.CashMinor))
	}
	t.line("Rate in all: %s", rate(cost.PerSecond))
	for _, p := range cost.Prizes {
		if p.CodesShort > 0 {
			t.line("Prize %s is short of %s, and sells out when its codes do: redrain import codes FILE --campaign %s --prize %[1]s",
				p.Prize, count(p.CodesShort, "code"), campaign.ID)
		}
	}
}
