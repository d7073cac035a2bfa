package config

import (
	"cmp"
	"slices"

	"github.com/redrain/redrain/config/internal/document"
)

// This file is about the items that a task requires or costs.

// ItemCount is a number of one item.
type ItemCount struct {
	Prize string
	Count int64
}

// Needs returns what a player must hold to draw, sorted by item. Of an
// item that the task both requires and costs, that is the larger count.
func (t *Task) Needs() []ItemCount {
	if len(t.Requires) == 0 {
		return t.Costs
	}
	needs := slices.Concat(t.Requires, t.Costs)
	slices.SortFunc(needs, func(a, b ItemCount) int { return cmp.Or(cmp.Compare(a.Prize, b.Prize), cmp.Compare(b.Count, a.Count)) })
	return slices.CompactFunc(needs, func(a, b ItemCount) bool { return a.Prize == b.Prize })
}

// itemCounts binds a map from the campaign's items to counts.
func (c *Campaign) itemCounts(field *[]ItemCount) binding {
	return binding{
		typ: typeItems,
		read: func(v value) {
			for id, count := range v.fields("{ticket: 1}") {
				switch prize := c.prizes[id]; {
				case prize == nil:
					count.refuse("campaign:unknown_prize", "there is no prize %s; %s", quote(id), suggest(v.report, id, c.prizes, "add it under prizes"))
				case prize.Kind != Item && prize.Kind != "":
					count.refuse("campaign:not_item", "%s is of kind %s, and a player can only hold items; name a prize of kind item", prize.named(), prize.Kind)
				default:
					*field = append(*field, ItemCount{id, readOr(count, countBetween(1, maxTries).parse, 1)})
				}
			}
			slices.SortFunc(*field, func(a, b ItemCount) int { return cmp.Compare(a.Prize, b.Prize) })
		},
		print: func() string {
			return flow("{}", *field, func(n ItemCount) string { return document.QuoteIfNeeded(n.Prize) + ": " + formatCount(n.Count) })
		},
	}
}

// tries is 1 unless it is given, or items or the operator already bound the draws.
func (t *Task) tries() binding {
	count := countBetween(1, maxTries)
	b := bind(&t.Tries, count)
	b.read = func(v value) {
		if t.Tries = readOr(v, count.parse, 0); t.Tries == 0 && len(t.Costs) == 0 && t.Claim != ClaimGrant {
			t.Tries = 1
		}
	}
	return b
}

// warnOfUnaffordable finds the tasks for which no player can ever collect the items.
// It takes the luckiest player imaginable, so it never warns of a task that can be reached.
func (s *resolver) warnOfUnaffordable(r *Revision) {
	c := r.Campaign
	waiting := make([]int, len(c.Tasks))
	for i := range waiting {
		waiting[i] = i
	}
	most := map[string]int64{} // of each item, from the tasks reached so far
	lacking := func(i int) (ItemCount, bool) {
		needs := c.Tasks[i].Needs()
		at := slices.IndexFunc(needs, func(n ItemCount) bool { return most[n.Prize] < n.Count })
		if at < 0 {
			return ItemCount{}, false
		}
		return needs[at], true
	}
	for before := -1; before != len(waiting); {
		before = len(waiting)
		waiting = slices.DeleteFunc(waiting, func(i int) bool {
			_, lacks := lacking(i)
			if !lacks {
				s.addWinnable(r, &c.Tasks[i], most)
			}
			return !lacks
		})
	}
	for _, i := range waiting {
		need, _ := lacking(i)
		s.warnings.add(c.positions[i].task, "campaign:unaffordable", "nobody can ever afford this task: it needs %d of %s, and a player can win at most %d; drop more of it, raise its limits, or ask for less",
			need.Count, c.prizes[need.Prize].named(), most[need.Prize])
	}
}

// addWinnable adds what one player could win from a task.
func (s *resolver) addWinnable(r *Revision, task *Task, most map[string]int64) {
	c, rolls, points := r.Campaign, int64(maxTotal), int64(1)
	if task.Claim.HasPoints() {
		points = s.facts.Sets[task.Set].Points
	}
	if perPoint := task.Tries * int64(len(c.scheduleOf(task))); task.Tries > 0 && productFits(points, perPoint, maxTotal) {
		rolls = points * perPoint
	}
	for _, drop := range task.Drops {
		if drop.Chance > 0 || drop.Fallback {
			sum := min(most[drop.Prize]+min(rolls, drop.Stock*r.Shares(task)), maxTotal)
			most[drop.Prize] = min(sum, cmp.Or(c.prizes[drop.Prize].PerUser, sum), cmp.Or(c.Limits.Wins, sum))
		}
	}
}
