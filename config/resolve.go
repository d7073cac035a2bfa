package config

import (
	"cmp"
	"maps"
	"slices"

	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/spelling"
)

// Resolve checks the campaign against what has been imported, and fixes the
// districts and places that get pools. Its error is [Problems]. Warnings are about what is
// allowed but probably not meant.
func (c *Campaign) Resolve(facts Facts) (r *Revision, warnings []Problem, err error) {
	return c.ResolveKeeping(facts, nil)
}

// ResolveKeeping is [Campaign.Resolve] for an edit that is not about districts.
// A task that has pools per district and lists none keeps its districts from the
// current revision, whatever has been imported since, unless its set has changed.
// The places of a per-POI task, and weights by points, are kept likewise.
func (c *Campaign) ResolveKeeping(facts Facts, current *Revision) (r *Revision, warnings []Problem, err error) {
	s := resolver{facts: facts, warnings: report{slices.Clone(c.warnings.listed), c.warnings.count}}
	r = &Revision{Campaign: c, Districts: map[string][]string{}}
	for i := range c.Tasks {
		task, at := &c.Tasks[i], c.positions[i]
		if task.Claim.HasPoints() {
			s.fixAreas(r, task, current, at)
		}
		c.warnOfTerms(&s.warnings, task, at.task)
	}
	s.warnOfLeftOut(c)
	s.checkStores(c)
	c.checkTotals(&s.problems, r.size)
	if s.problems.count > 0 {
		return nil, s.warnings.sorted(), s.problems.sorted()
	}
	s.warnOfUnaffordable(r)
	if c.Announce.After(c.Start) {
		s.warnings.add(c.announcePosition, "campaign:announce_late", "is after the start, so nobody can see or play the campaign until %s", c.formatTime(c.Announce))
	}
	return r, s.warnings.sorted(), nil
}

// fixAreas puts into r the districts or places that get the task's pools, and their weights.
func (s *resolver) fixAreas(r *Revision, task *Task, current *Revision, at taskPositions) {
	before := s.problems.count
	if districts := s.districtsOf(task, current.unlistedDistricts(task), at); task.PerDistrict {
		r.Districts[task.ID] = districts
	}
	if s.problems.count > before {
		return
	}
	kept := &Revision{}
	if current != nil {
		if was, ok := current.Campaign.Task(task.ID); ok && was.Set == task.Set && slices.Equal(was.Districts, task.Districts) {
			kept = current
		}
	}
	if task.PerPOI {
		put(&r.Places, task.ID, s.placesOf(task, kept.Places[task.ID], at))
	}
	if task.WeighByPoints && kept.Points[task.ID] != nil {
		put(&r.Points, task.ID, kept.Points[task.ID])
	} else if task.WeighByPoints {
		put(&r.Points, task.ID, pointsByListed(s.facts.Sets[task.Set], r.Districts[task.ID]))
	}
	for _, area := range slices.Sorted(maps.Keys(task.Weights)) {
		if _, found := slices.BinarySearch(r.Areas(task), area); !found && s.problems.count == before {
			s.problems.add(at.weights, "campaign:unknown_area", "the task has no pools for %s; write the id of one of its districts or places, or remove it", quote(area))
		}
	}
}

// put makes the map at first use, so that a revision without it has none.
func put[T any](m *map[string]T, key string, value T) {
	if *m == nil {
		*m = map[string]T{}
	}
	(*m)[key] = value
}

// maxPlaceBytes keeps a revision well inside the 16 MB that MariaDB takes in one statement.
const maxPlaceBytes = 6 << 20

// placesOf returns, sorted, the POIs that get pools of their own.
func (s *resolver) placesOf(task *Task, kept []string, at taskPositions) []string {
	places := kept
	if kept == nil {
		places = slices.Sorted(slices.Values(s.facts.Places[task.ID]))
	}
	for _, id := range places {
		s.placeBytes += len(id) + len(`"",`)
	}
	isNew := func(id string) bool { _, found := slices.BinarySearch(places, id); return !found }
	switch {
	case len(places) == 0:
		s.problems.add(at.set, "campaign:no_places", "the task has pools per place, but %s has no point for it; import some, or take poi out of per", quote(task.Set))
	case len(places) > MaxPlaces:
		s.problems.add(at.set, "campaign:too_many_places", "more than %d places would have pools of their own; use a smaller set, list districts, or write district for poi in per", MaxPlaces)
	case s.placeBytes > maxPlaceBytes:
		s.problems.add(at.set, "campaign:places_too_long", "the ids of all places with pools of their own come to more than %d MiB; use fewer such tasks, or shorter ids", maxPlaceBytes>>20)
	case slices.ContainsFunc(s.facts.Places[task.ID], isNew):
		s.warnings.add(at.set, "campaign:places_without_pools", "%s has new places, which have no pools and are left out; apply the campaign again to give them pools", quote(task.Set))
	}
	return places
}

// checkStores requires the sets at which coupons are redeemed.
func (s *resolver) checkStores(c *Campaign) {
	positions := c.redeemPositions
	for _, prize := range c.Prizes {
		if prize.Kind != Coupon {
			continue
		}
		if _, ok := s.facts.Sets[prize.RedeemAt]; !ok && prize.RedeemAt != "" {
			s.refuseSet(prize.RedeemAt, positions[0])
		}
		positions = positions[1:]
	}
}

// refuseSet keeps its advice beside a suggestion, since real sets may differ by one letter: hunan, henan.
func (s *resolver) refuseSet(id string, at position) {
	advice := "import it first: redrain import pois FILE --set " + id
	if question := suggest(&s.problems, id, s.facts.Sets, ""); question != "" {
		advice = question + " If not, " + advice
	}
	s.problems.add(at, "campaign:unknown_set", "there is no set %s; %s", quote(id), advice)
}

// refuseDistrict allows for no slip, since real districts differ by one letter: Shanxi, Shaanxi.
func (s *resolver) refuseDistrict(id string, set SetFacts, at position) {
	meant := cmp.Or(s.problems.meant(spelling.Respelled, id, maps.Keys(set.Districts)), s.problems.meant(spelling.Respelled, id, maps.Keys(s.facts.Districts)))
	s.problems.add(at, "campaign:unknown_district", "there is no district %s; %s", quote(id), askOr(meant, "import its boundary first: redrain import districts FILE"))
}

// unlistedDistricts returns those that a task has pools for without listing them,
// unless the edit has changed its set. It may be called on nil.
func (r *Revision) unlistedDistricts(edited *Task) []string {
	if r == nil {
		return nil
	}
	if task, ok := r.Campaign.Task(edited.ID); !ok || len(task.Districts) > 0 || task.Set != edited.Set {
		return nil
	}
	return r.Districts[edited.ID]
}

type resolver struct {
	facts              Facts
	problems, warnings report
	placeBytes         int
}

func (s *resolver) district(id string) message.Message {
	return message.Named(id, s.facts.DistrictNames[id])
}

func (p *Prize) named() message.Message { return message.Named(p.ID, p.Name) }

// districtsOf checks the task's set and districts, and returns those that would get pools.
func (s *resolver) districtsOf(task *Task, kept []string, at taskPositions) []string {
	set, ok := s.facts.Sets[task.Set]
	switch {
	case !ok:
		s.refuseSet(task.Set, at.set)
	case len(task.Districts) > 0:
		s.checkListed(task, set, at)
	case task.PerDistrict && len(kept) > 0:
		s.warnOfNoDistrict(task, set, at)
		if leftOut := set.Points - set.Districts[""] - sum(pointsByListed(set, kept)); leftOut > 0 {
			s.warnings.add(at.set, "campaign:outside_pools", "%d of the %d points of %s lie outside the districts that have pools and are left out; apply the campaign again to give theirs pools",
				leftOut, set.Points, quote(task.Set))
		}
		return kept
	case task.PerDistrict:
		return s.districtsWithPoints(task, set, at)
	case set.Points == 0:
		s.warnings.add(at.set, "campaign:empty_set", "the set %s has no points, so nothing can be won; import some", quote(task.Set))
	}
	return task.Districts
}

// checkListed also accepts a district without a boundary, if the set's own column names it.
func (s *resolver) checkListed(task *Task, set SetFacts, at taskPositions) {
	counted, holding := pointsByListed(set, task.Districts), map[string]bool{}
	for chain, points := range set.ByChain() {
		for id := range chain.All() {
			holding[id] = holding[id] || points > 0
		}
	}
	for _, id := range task.Districts {
		switch {
		case counted[id] > 0, holding[id] && !task.PerDistrict:
		case holding[id]:
			s.warnings.add(at.districts[id], "campaign:district_covered", "every point in district %s lies in a smaller listed district too, so nobody draws from its own pools; remove it, or the smaller ones", s.district(id))
		case s.facts.Districts[id]:
			s.warnings.add(at.districts[id], "campaign:empty_district", "the set %s has no point in district %s, so nothing can be won there; import some, or remove the district", quote(task.Set), s.district(id))
		default:
			s.refuseDistrict(id, set, at.districts[id])
		}
	}
}

// warnOfLeftOut judges together the tasks that share a set, since each may list a part of its districts.
// A task that lists none takes all points, or has warned of those that it does not take.
func (s *resolver) warnOfLeftOut(c *Campaign) {
	if s.problems.count > 0 { // a mistyped district would make the count wrong
		return
	}
	bySet := map[string][]int{}
	for i, task := range c.Tasks {
		bySet[task.Set] = append(bySet[task.Set], i)
	}
	for _, id := range slices.Sorted(maps.Keys(bySet)) {
		tasks := bySet[id]
		if slices.ContainsFunc(tasks, func(i int) bool { return len(c.Tasks[i].Districts) == 0 }) {
			continue
		}
		var listed []string
		for _, i := range tasks {
			listed = append(listed, c.Tasks[i].Districts...)
		}
		slices.Sort(listed)
		set, at := s.facts.Sets[id], c.positions[tasks[0]].set
		switch leftOut := set.Points - sum(pointsByListed(set, listed)); {
		case leftOut > 0 && len(tasks) == 1:
			s.warnings.add(at, "campaign:outside_districts", "%d of the %d points of %s lie outside the task's districts and are left out", leftOut, set.Points, quote(id))
		case leftOut > 0:
			s.warnings.add(at, "campaign:outside_all_tasks", "%d of the %d points of %s lie outside the districts of all %d tasks on that set and are left out",
				leftOut, set.Points, quote(id), len(tasks))
		}
	}
}

// pointsByListed counts each point of a set once, under the smallest listed district that holds it.
func pointsByListed(set SetFacts, listed []string) map[string]int64 {
	counts := map[string]int64{}
	for chain, points := range set.ByChain() {
		if id, found := smallestListed(chain, listed); found {
			counts[id] += points
		}
	}
	return counts
}

func sum(counts map[string]int64) (total int64) {
	for _, count := range counts {
		total += count
	}
	return total
}

func (s *resolver) districtsWithPoints(task *Task, set SetFacts, at taskPositions) []string {
	districts := slices.DeleteFunc(slices.Sorted(maps.Keys(set.Districts)), func(id string) bool {
		return id == "" || set.Districts[id] == 0
	})
	if len(districts) == 0 {
		s.problems.add(at.set, "campaign:no_districts", "the task has pools per district, but no point of %s lies in one; import districts, or take district out of per", quote(task.Set))
	} else {
		s.warnOfNoDistrict(task, set, at)
	}
	return districts
}

func (s *resolver) warnOfNoDistrict(task *Task, set SetFacts, at taskPositions) {
	if leftOut := set.Districts[""]; leftOut > 0 {
		s.warnings.add(at.set, "campaign:in_no_district", "%d of the %d points of %s lie in no district and are left out; import districts that cover them, and apply again", leftOut, set.Points, quote(task.Set))
	}
}

func (c *Campaign) warnOfTerms(warnings *report, task *Task, at position) {
	if task.Start.Before(c.Start) || task.End.After(c.End) {
		warnings.add(at, "campaign:task_outside", "the task reaches outside the campaign, and is open only inside it; move the dates of one of them")
	}
	winnable := func(d Drop) bool { return d.Stock > 0 && (d.Chance > 0 || d.Fallback) }
	if len(task.Costs) > 0 && !slices.ContainsFunc(task.Drops, winnable) {
		warnings.add(at, "campaign:costs_for_nothing", "the task costs items, but nothing can be won in it; give a drop both a chance and stock")
	}
	for _, drop := range task.Drops {
		prize := c.prizes[drop.Prize]
		if c.PayoutOf(prize) == PayoutWeChat && prize.MaxMinor > weChatUsualMaxMinor {
			warnings.add(at, "campaign:wechat_usual_max", "%s can be more than the %s that WeChat Pay transfers by default; lower its max, or raise the limit there and in the server's max_transfer_fen",
				prize.named(), c.Currency.Format(weChatUsualMaxMinor))
		}
		if drop.Chance == 0 && !drop.Fallback && drop.Stock > 0 {
			warnings.add(at, "campaign:zero_chance", "%s has stock but a chance of 0, so nobody wins it; raise the chance, or set the stock to 0", prize.named())
		}
		if expires := prize.Expires; !expires.IsZero() && c.OpenTime(task, expires) < c.OpenTime(task, task.End) {
			warnings.add(at, "campaign:expires_early", "%s expires at %s, before the task's last round ends; let it expire later", prize.named(), c.formatTime(expires))
		}
	}
}
