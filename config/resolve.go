package config

import (
	"maps"
	"slices"

	"github.com/redrain/redrain/geo"
)

// Facts tell what has been imported.
type Facts struct {
	// Sets holds every set, by id.
	Sets map[string]SetFacts
	// Districts holds the ids of the boundaries.
	Districts map[string]bool
}

// SetFacts tell of one set.
type SetFacts struct {
	Points int64
	// Districts counts the points by the smallest of their districts, and under ""
	// those in none. It is needed only for the sets that [Campaign.Sets] names.
	Districts map[string]int64
	// Chains counts the same points by all of their districts. It may be nil where districts do not nest.
	Chains map[geo.DistrictChain]int64
}

// ByChain returns Chains or, without them, each district as a chain of its own.
func (f SetFacts) ByChain() map[geo.DistrictChain]int64 {
	if f.Chains != nil {
		return f.Chains
	}
	chains := make(map[geo.DistrictChain]int64, len(f.Districts))
	for id, points := range f.Districts {
		chains[geo.DistrictChain(id)] = points
	}
	return chains
}

// Resolve holds the campaign against what has been imported, and fixes the
// districts that get pools. Its error is [Problems]. Warnings tell of what is
// allowed but probably not meant.
func (c *Campaign) Resolve(facts Facts) (r *Revision, warnings []Problem, err error) {
	return c.ResolveKeeping(facts, nil)
}

// ResolveKeeping is [Campaign.Resolve] for an edit that is not about districts.
// A task that has pools per district and lists none, on the same set here and in
// the current revision, keeps the districts that it has there, whatever has been imported since.
func (c *Campaign) ResolveKeeping(facts Facts, current *Revision) (r *Revision, warnings []Problem, err error) {
	s := resolver{facts: facts}
	r = &Revision{Campaign: c, Districts: map[string][]string{}}
	for i := range c.Tasks {
		task, at := &c.Tasks[i], c.places[i]
		if districts := s.districtsOf(task, current.foundDistricts(task), at); task.PerDistrict {
			r.Districts[task.ID] = districts
		}
		c.warnOfTerms(&s.warnings, task, at.task)
	}
	c.checkTotals(&s.faults, r.districtCount)
	if s.faults.count > 0 {
		return nil, s.warnings.problems(), s.faults.problems()
	}
	return r, s.warnings.problems(), nil
}

// foundDistricts returns those that a task has pools for without listing them,
// unless the edit has put it on another set. It may be called on nil.
func (r *Revision) foundDistricts(edited *Task) []string {
	if r == nil {
		return nil
	}
	if task, ok := r.Campaign.Task(edited.ID); !ok || len(task.Districts) > 0 || task.Set != edited.Set {
		return nil
	}
	return r.Districts[edited.ID]
}

type resolver struct {
	facts            Facts
	faults, warnings report
}

// districtsOf checks the task's set and districts, and returns those that would get pools.
func (s *resolver) districtsOf(task *Task, kept []string, at taskPlaces) []string {
	set, ok := s.facts.Sets[task.Set]
	switch {
	case !ok:
		advice := suggestKey(&s.faults, task.Set, s.facts.Sets, "import it first: redrain import pois FILE --set "+task.Set)
		s.faults.add(at.set, "there is no set %s; %s", quote(task.Set), advice)
	case len(task.Districts) > 0:
		s.checkListed(task, set, at)
	case task.PerDistrict && len(kept) > 0:
		if leftOut := set.Points - sum(pointsByListed(set, kept)); leftOut > 0 {
			s.warnings.add(at.set, "%d of the %d points of %s lie outside the districts that have pools and are left out; apply the campaign again to give theirs pools",
				leftOut, set.Points, quote(task.Set))
		}
		return kept
	case task.PerDistrict:
		return s.districtsWithPoints(task, set, at)
	case set.Points == 0:
		s.warnings.add(at.set, "the set %s has no points, so nothing can be won; import some", quote(task.Set))
	}
	return task.Districts
}

// checkListed takes a district that only the set's own column names as real, too.
func (s *resolver) checkListed(task *Task, set SetFacts, at taskPlaces) {
	counted, holding, before := pointsByListed(set, task.Districts), map[string]bool{}, s.faults.count
	for chain, points := range set.ByChain() {
		for id := range chain.All() {
			holding[id] = holding[id] || points > 0
		}
	}
	for _, id := range task.Districts {
		switch {
		case counted[id] > 0, holding[id] && !task.PerDistrict:
		case holding[id]:
			s.warnings.add(at.districts[id], "every point in district %s lies in a smaller listed district too, so nobody draws from its own pools; remove it, or the smaller ones", quote(id))
		case s.facts.Districts[id]:
			s.warnings.add(at.districts[id], "the set %s has no point in district %s, so nothing can be won there; import some, or remove the district", quote(task.Set), quote(id))
		default:
			advice := suggestKey(&s.faults, id, s.facts.Districts, "import its boundary first: redrain import districts FILE")
			s.faults.add(at.districts[id], "there is no district %s; %s", quote(id), suggestKey(&s.faults, id, set.Districts, advice))
		}
	}
	if leftOut := set.Points - sum(counted); leftOut > 0 && s.faults.count == before {
		s.warnings.add(at.set, "%d of the %d points of %s lie outside the task's districts and are left out", leftOut, set.Points, quote(task.Set))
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

func (s *resolver) districtsWithPoints(task *Task, set SetFacts, at taskPlaces) []string {
	districts := slices.DeleteFunc(slices.Sorted(maps.Keys(set.Districts)), func(id string) bool {
		return id == "" || set.Districts[id] == 0
	})
	if len(districts) == 0 {
		s.faults.add(at.set, "the task has pools per district, but no point of %s lies in one; import districts, or take district out of per", quote(task.Set))
	} else if leftOut := set.Districts[""]; leftOut > 0 {
		s.warnings.add(at.set, "%d of the %d points of %s lie in no district and are left out; import districts that cover them, and apply again", leftOut, set.Points, quote(task.Set))
	}
	return districts
}

func (c *Campaign) warnOfTerms(warnings *report, task *Task, at place) {
	if task.Start.Before(c.Start) || task.End.After(c.End) {
		warnings.add(at, "the task reaches outside the campaign, and is open only inside it; move the dates of one of them")
	}
	for _, drop := range task.Drops {
		c.warnOfWeChatLimit(warnings, c.prizes[drop.Prize], at)
		if drop.Chance == 0 && !drop.Fallback && drop.Stock > 0 {
			warnings.add(at, "%s has stock but a chance of 0, so nobody wins it; raise the chance, or set the stock to 0", quote(drop.Prize))
		}
		if expires := c.prizes[drop.Prize].Expires; !expires.IsZero() && c.OpenTime(task, expires) < c.OpenTime(task, task.End) {
			warnings.add(at, "%s expires at %s, before the task's last round ends; let it expire later", quote(drop.Prize), c.formatTime(expires))
		}
	}
}
