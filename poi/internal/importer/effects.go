package importer

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/poi/internal/chains"
	"github.com/redrain/redrain/poi/internal/chunk"
	"github.com/redrain/redrain/poi/internal/phrase"
)

// Use is one task of a campaign that lies on a set.
type Use struct {
	Campaign, Task, Set string
	// Pool says whether the task is live on a point in these districts, and from
	// which district's pools that draws. It is nil if districts do not matter to the task.
	Pool func(geo.DistrictChain) (district string, live bool)
	// Places are the sorted ids of the POIs that have pools. It is nil unless the task has pools for each POI.
	Places []string
}

// mark stands for the use in a placement.
func (u Use) mark() string { return "\x00" + u.Campaign + "/" + u.Task + "\x00" }

// Effect says what an import does to the points of one campaign. A POI counts once for each task on it.
type Effect struct {
	Campaign   string   `json:"campaign"`
	Tasks      []string `json:"tasks"` // those that it changes
	LiveBefore int64    `json:"live_before"`
	LiveAfter  int64    `json:"live_after"`
	Lost       int64    `json:"lost"`     // leave the map
	Gained     int64    `json:"gained"`   // come onto it
	Repooled   int64    `json:"repooled"` // stay, but draw from another district's pools
	LeftOut    int64    `json:"left_out"` // are new, and lie outside the districts of all tasks on their set

	WithoutPools int64 `json:"without_pools,omitempty"` // are new, and get their own pools when the campaign is next applied
}

// String returns the effect as a warning of the report.
func (e Effect) String() string { return e.warning().Text }

func (e Effect) warning() message.Message {
	var parts []string
	for _, part := range []struct {
		count int64
		what  string
	}{
		{e.Lost, "taken off the map"}, {e.Gained, "put on the map"},
		{e.Repooled, "moved to another district's pools"}, {e.LeftOut, "added outside the task's districts and left out"},
		{e.WithoutPools, "added without pools, and left out until the campaign is applied again"},
	} {
		if part.count > 0 {
			parts = append(parts, phrase.Count(part.count, "point").Text+" "+part.what)
		}
	}
	return message.New("places:effect", "campaign %s has %s before this import and %d after it: %s (in %s)",
		e.Campaign, phrase.Count(e.LiveBefore, "live point"), e.LiveAfter, strings.Join(parts, ", "), strings.Join(e.Tasks, ", "))
}

// placement is where a POI lies, if it exists.
type placement struct {
	exists    bool
	districts geo.DistrictChain
	unpooled  string // the marks of the uses whose Places lack it
}

// placeLists are the uses of one set that have Places.
type placeLists []Use

func (im Importer) placeListsOf(set string) placeLists {
	return slices.DeleteFunc(slices.Clone(im.Uses), func(use Use) bool { return use.Set != set || use.Places == nil })
}

func (lists placeLists) lacking(id []byte) (marks string) {
	for _, use := range lists {
		if _, found := slices.BinarySearch(use.Places, string(id)); !found {
			marks += use.mark()
		}
	}
	return marks
}

// transitions counts the POIs of one set by their placement before and after an import.
type transitions map[[2]placement]int64

func (u Use) pool(p placement) (district string, live bool) {
	if !p.exists || u.Pool == nil {
		return "", p.exists
	}
	return u.Pool(p.districts)
}

func (u Use) hasPools(p placement) bool { return !strings.Contains(p.unpooled, u.mark()) }

// add counts a point as left out once, and only if none of the tasks that share its set takes it.
func (e *Effect) add(use Use, sharing []Use, counts transitions) {
	before := e.changes()
	for pair, points := range counts {
		oldPool, wasInDistricts := use.pool(pair[0])
		newPool, inDistricts := use.pool(pair[1])
		wasLive, isLive := wasInDistricts && use.hasPools(pair[0]), inDistricts && use.hasPools(pair[1])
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
		case !pair[0].exists && inDistricts:
			e.WithoutPools += points
		case !pair[0].exists && use.Task == sharing[0].Task && !anyTakes(sharing, pair[1]):
			e.LeftOut += points
		}
	}
	if e.changes() > before {
		e.Tasks = append(e.Tasks, use.Task)
	}
}

func anyTakes(uses []Use, p placement) bool {
	return slices.ContainsFunc(uses, func(use Use) bool { _, live := use.pool(p); return live })
}

func (e *Effect) changes() int64 { return e.Lost + e.Gained + e.Repooled + e.LeftOut + e.WithoutPools }

// effectsOf takes the transitions of the sets that an import changes, and returns the affected campaigns.
func (im Importer) effectsOf(ctx context.Context, changed map[string]transitions) (effects []Effect, err error) {
	type campaignSet struct{ campaign, set string }
	byCampaign, sharing := map[string]*Effect{}, map[campaignSet][]Use{}
	for _, use := range im.Uses {
		sharing[campaignSet{use.Campaign, use.Set}] = append(sharing[campaignSet{use.Campaign, use.Set}], use)
	}
	for _, use := range im.Uses {
		if byCampaign[use.Campaign] == nil {
			byCampaign[use.Campaign] = &Effect{Campaign: use.Campaign}
		}
		byCampaign[use.Campaign].add(use, sharing[campaignSet{use.Campaign, use.Set}], changed[use.Set])
	}
	unchanged := map[setCount]transitions{}
	for _, use := range im.Uses { // the campaign's other sets belong in its totals
		effect, count := byCampaign[use.Campaign], setCount{use.Set, use.Pool != nil}
		if effect.changes() == 0 || changed[use.Set] != nil {
			continue
		}
		if unchanged[count] == nil {
			if unchanged[count], err = im.unchanged(ctx, count); err != nil {
				return nil, err
			}
		}
		effect.add(use, sharing[campaignSet{use.Campaign, use.Set}], unchanged[count])
	}
	for _, effect := range byCampaign {
		if effect.LiveAfter = effect.LiveBefore + effect.Gained - effect.Lost; effect.changes() > 0 {
			effects = append(effects, *effect)
		}
	}
	slices.SortFunc(effects, func(a, b Effect) int { return cmp.Compare(a.Campaign, b.Campaign) })
	return effects, nil
}

// setCount says which set to count. Counting by district may have to read all its points.
type setCount struct {
	set        string
	byDistrict bool
}

// unchanged returns the transitions of a set that an import leaves as it is.
func (im Importer) unchanged(ctx context.Context, count setCount) (transitions, error) {
	if len(im.placeListsOf(count.set)) > 0 {
		return im.walkUnchanged(ctx, count.set)
	}
	if !count.byDistrict {
		points, err := im.Store.Points(ctx, count.set)
		return transitions{{{exists: true}, {exists: true}}: points}, err
	}
	census, err := im.Store.CensusByChain(ctx, count.set)
	counts := transitions{}
	for districts, points := range census {
		counts[[2]placement{{true, districts, ""}, {true, districts, ""}}] = points
	}
	return counts, err
}

func (im Importer) walkUnchanged(ctx context.Context, set string) (transitions, error) {
	c, err := im.watchSet(ctx, set)
	if err != nil {
		return nil, err
	}
	return c.counts, im.Store.Read(ctx, set, func(version int64) error {
		clear(c.counts)
		return im.Store.Scan(ctx, version, func(r chunk.Record) error {
			at := c.place(r)
			c.count(at, at)
			return nil
		})
	})
}

// effectsOfBoundaries reads each set whose districts matter to a task, under the old boundaries and the new.
func (im Importer) effectsOfBoundaries(ctx context.Context, imported []geo.District) ([]Effect, error) {
	all, err := im.Store.Districts(ctx)
	if err != nil {
		return nil, err
	}
	before, replaced := chains.ForDistricts(all), map[string]bool{}
	for _, district := range imported {
		replaced[district.ID] = true
	}
	after := chains.ForDistricts(append(slices.DeleteFunc(all, func(d geo.District) bool { return replaced[d.ID] }), imported...))
	changed := map[string]transitions{}
	for _, use := range im.Uses {
		if use.Pool == nil || changed[use.Set] != nil {
			continue
		}
		err := im.Store.Read(ctx, use.Set, func(version int64) error {
			type move struct {
				before, after uint32
				unpooled      string
			}
			moves, lists := map[move]int64{}, im.placeListsOf(use.Set)
			err := im.Store.Scan(ctx, version, func(r chunk.Record) error {
				moves[move{before.Number(r), after.Number(r), lists.lacking(r.ID)}]++
				return nil
			})
			changed[use.Set] = transitions{}
			for m, points := range moves {
				changed[use.Set][[2]placement{{true, before.Chains[m.before], m.unpooled}, {true, after.Chains[m.after], m.unpooled}}] = points
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return im.effectsOf(ctx, changed)
}

// setChanges counts the transitions of a set while a file is merged with it.
type setChanges struct {
	counts transitions
	finder *chains.Finder // nil if districts matter to none of the set's tasks
	lists  placeLists
}

// watchSet returns nil for a set that no task uses.
func (im Importer) watchSet(ctx context.Context, set string) (c *setChanges, err error) {
	for _, use := range im.Uses {
		if use.Set != set {
			continue
		}
		if c == nil {
			c = &setChanges{counts: transitions{}, lists: im.placeListsOf(set)}
		}
		if use.Pool != nil && c.finder == nil {
			if c.finder, err = im.Store.Finder(ctx); err != nil {
				return nil, err
			}
		}
	}
	return c, nil
}

// place may be called on nil.
func (c *setChanges) place(r chunk.Record) placement {
	if c == nil {
		return placement{exists: true}
	}
	at := placement{exists: true, unpooled: c.lists.lacking(r.ID)}
	if c.finder != nil {
		at.districts = c.finder.Chain(r)
	}
	return at
}

// count may be called on nil.
func (c *setChanges) count(before, after placement) {
	if c != nil {
		c.counts[[2]placement{before, after}]++
	}
}

// effectWarnings also warns if damage hides the effects. That must not stop an import, which is what repairs the damage.
func effectWarnings(effects []Effect, err error) (warnings []message.Message) {
	if err != nil {
		return []message.Message{message.New("places:unknown_effect", "cannot tell what this import does to the points of live campaigns: %v", err)}
	}
	for _, effect := range effects {
		warnings = append(warnings, effect.warning())
	}
	return warnings
}
