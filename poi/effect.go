package poi

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/poi/internal/chains"
	"github.com/redrain/redrain/poi/internal/chunk"
)

// Use is one task of a campaign that lies on a set.
type Use struct {
	Campaign, Task, Set string
	// Pool says whether the task is live on a point in these districts, and from
	// which district's pools that draws. It is nil if districts do not matter to the task.
	Pool func(geo.DistrictChain) (district string, live bool)
}

// Effect says what an import does to the points of one campaign. A POI counts once for each task on it.
type Effect struct {
	Campaign   string   `json:"campaign"`
	Tasks      []string `json:"tasks"` // those that it changes
	LiveBefore int64    `json:"live_before"`
	LiveAfter  int64    `json:"live_after"`
	Lost       int64    `json:"lost"`     // leave the map
	Gained     int64    `json:"gained"`   // come onto it
	Repooled   int64    `json:"repooled"` // stay, but draw from another district's pools
	LeftOut    int64    `json:"left_out"` // are new, and lie outside their task's districts
}

// String is the effect as the report's warnings have it.
func (e Effect) String() string {
	var parts []string
	for _, part := range []struct {
		count int64
		what  string
	}{
		{e.Lost, "taken off the map"}, {e.Gained, "put on the map"},
		{e.Repooled, "moved to another district's pools"}, {e.LeftOut, "added outside the task's districts and left out"},
	} {
		if part.count > 0 {
			parts = append(parts, plural(part.count, "point")+" "+part.what)
		}
	}
	return fmt.Sprintf("campaign %s has %s before this import and %d after it: %s (in %s)",
		e.Campaign, plural(e.LiveBefore, "live point"), e.LiveAfter, strings.Join(parts, ", "), strings.Join(e.Tasks, ", "))
}

// WithUses returns the same store, but its imports report their effect on these
// tasks. That is worked out only for the sets that an import touches.
func (s *Store) WithUses(uses []Use) *Store {
	used := *s
	used.uses = uses
	return &used
}

// placement is where a POI lies, if it exists.
type placement struct {
	exists    bool
	districts geo.DistrictChain
}

// transitions counts the POIs of one set by their placement before and after an import.
type transitions map[[2]placement]int64

func (u Use) pool(p placement) (district string, live bool) {
	if !p.exists || u.Pool == nil {
		return "", p.exists
	}
	return u.Pool(p.districts)
}

func (e *Effect) add(use Use, counts transitions) {
	before := e.changes()
	for pair, points := range counts {
		oldPool, wasLive := use.pool(pair[0])
		newPool, isLive := use.pool(pair[1])
		if wasLive {
			e.LiveBefore += points
		}
		switch {
		case wasLive && !isLive:
			e.Lost += points
		case isLive && !wasLive:
			e.Gained += points
		case isLive && oldPool != newPool:
			e.Repooled += points
		case !pair[0].exists:
			e.LeftOut += points
		}
	}
	if e.changes() > before {
		e.Tasks = append(e.Tasks, use.Task)
	}
}

func (e *Effect) changes() int64 { return e.Lost + e.Gained + e.Repooled + e.LeftOut }

// effectsOf takes the transitions of the sets that an import changes, and returns the campaigns that feel it.
func (s *Store) effectsOf(ctx context.Context, changed map[string]transitions) (effects []Effect, err error) {
	byCampaign := map[string]*Effect{}
	for _, use := range s.uses {
		if byCampaign[use.Campaign] == nil {
			byCampaign[use.Campaign] = &Effect{Campaign: use.Campaign}
		}
		byCampaign[use.Campaign].add(use, changed[use.Set])
	}
	for _, use := range s.uses { // the campaign's other sets belong in its totals
		if effect := byCampaign[use.Campaign]; effect.changes() > 0 && changed[use.Set] == nil {
			unchanged, err := s.unchanged(ctx, use)
			if err != nil {
				return nil, err
			}
			effect.add(use, unchanged)
		}
	}
	for _, effect := range byCampaign {
		if effect.LiveAfter = effect.LiveBefore + effect.Gained - effect.Lost; effect.changes() > 0 {
			effects = append(effects, *effect)
		}
	}
	slices.SortFunc(effects, func(a, b Effect) int { return cmp.Compare(a.Campaign, b.Campaign) })
	return effects, nil
}

// unchanged returns the transitions of a set that an import leaves as it is.
func (s *Store) unchanged(ctx context.Context, use Use) (transitions, error) {
	if use.Pool == nil {
		var points int64
		err := s.db.GetContext(ctx, &points, "SELECT points FROM poi_sets WHERE id = ?", use.Set)
		return transitions{{{exists: true}, {exists: true}}: points}, err
	}
	census, err := s.CensusByChain(ctx, use.Set)
	counts := transitions{}
	for districts, points := range census {
		counts[[2]placement{{true, districts}, {true, districts}}] = points
	}
	return counts, err
}

// effectsOfBoundaries reads each set whose districts matter to a task, under the old boundaries and the new.
func (s *Store) effectsOfBoundaries(ctx context.Context, imported []geo.District) ([]Effect, error) {
	all, err := s.Districts(ctx)
	if err != nil {
		return nil, err
	}
	before, replaced := chains.Among(all), map[string]bool{}
	for _, district := range imported {
		replaced[district.ID] = true
	}
	after := chains.Among(append(slices.DeleteFunc(all, func(d geo.District) bool { return replaced[d.ID] }), imported...))
	changed := map[string]transitions{}
	for _, use := range s.uses {
		if use.Pool == nil || changed[use.Set] != nil {
			continue
		}
		err := s.reread(ctx, use.Set, func(version int64) error {
			byNumbers := map[[2]uint32]int64{}
			err := s.scan(ctx, version, func(r chunk.Record) error {
				byNumbers[[2]uint32{before.Number(r), after.Number(r)}]++
				return nil
			})
			changed[use.Set] = transitions{}
			for numbers, points := range byNumbers {
				changed[use.Set][[2]placement{{true, before.Chains[numbers[0]]}, {true, after.Chains[numbers[1]]}}] = points
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return s.effectsOf(ctx, changed)
}

// setChanges counts the transitions of a set while a file is merged with it.
type setChanges struct {
	counts transitions
	finder *chains.Finder // nil if districts matter to none of the set's tasks
}

// watchSet returns nil for a set that no task uses.
func (s *Store) watchSet(ctx context.Context, set string) (c *setChanges, err error) {
	for _, use := range s.uses {
		if use.Set != set {
			continue
		}
		c = cmp.Or(c, &setChanges{counts: transitions{}})
		if use.Pool != nil && c.finder == nil {
			if c.finder, err = s.newFinder(ctx); err != nil {
				return nil, err
			}
		}
	}
	return c, nil
}

// place may be called on nil.
func (c *setChanges) place(r chunk.Record) placement {
	if c == nil || c.finder == nil {
		return placement{exists: true}
	}
	return placement{true, c.finder.Chain(r)}
}

// count may be called on nil.
func (c *setChanges) count(before, after placement) {
	if c != nil {
		c.counts[[2]placement{before, after}]++
	}
}

// effectWarnings words effects. Damage that hides them stops no import, since importing is how it is mended.
func effectWarnings(effects []Effect, err error) (warnings []string) {
	if err != nil {
		return []string{fmt.Sprintf("cannot tell what this import does to the points of live campaigns: %v", err)}
	}
	for _, effect := range effects {
		warnings = append(warnings, effect.String())
	}
	return warnings
}
