package collector

import (
	"iter"
	"slices"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/bitset"
	"github.com/redrain/redrain/poi"
)

// This file counts the tasks that have pools for each place. Its work grows with
// the places, so only a new layout or a refresh does it, and never a request.

// slottedPlaces can list a set's POIs. A *poi.Index can.
type slottedPlaces interface {
	Slots(set string) iter.Seq[poi.Slot]
	SetDigest(set string) string
}

// taskPlaces are those of a task's places that have pools and are in its set.
type taskPlaces struct {
	// They hold for as long as these two stay the same.
	revision  *config.Revision
	setDigest string

	byID map[string]place
	// Places are summed by their chain of districts, whose number is its index here.
	chains       []geo.DistrictChain
	chainNumbers map[geo.DistrictChain]int
	// full is the stock before any win or pause.
	full placeStock
}

type place struct {
	slot   uint64
	weight int64
	chain  int
}

// placeStock is what a task's places have left, by the index of each drop.
type placeStock []dropStock

type dropStock struct {
	// stocked holds the slots of the places that have any.
	stocked bitset.Set
	byChain []int64
	total   int64
}

// findPlaces joins the places that apply has fixed with the set as it is now. Both are sorted by id.
// That may read the whole set, so it returns those of the previous layout, which may be nil, if they still hold.
func findPlaces(task placedTask, source places, previous *taskPlaces) *taskPlaces {
	p := &taskPlaces{revision: task.revision, chainNumbers: map[geo.DistrictChain]int{}, full: make(placeStock, len(task.Drops))}
	slotted, ok := source.(slottedPlaces)
	if !ok {
		return p
	}
	if p.setDigest = slotted.SetDigest(task.set); previous != nil && previous.revision == p.revision && previous.setDigest == p.setDigest {
		return previous
	}
	fixed := task.revision.Areas(task.Task)
	p.byID = make(map[string]place, len(fixed))
	for slot := range slotted.Slots(task.set) {
		for len(fixed) > 0 && fixed[0] < string(slot.ID) {
			fixed = fixed[1:]
		}
		if len(fixed) == 0 {
			break
		}
		if fixed[0] == string(slot.ID) && task.Lists(slot.Districts) {
			p.add(task, fixed[0], slot)
		}
	}
	return p
}

func (p *taskPlaces) add(task placedTask, id string, slot poi.Slot) {
	chain, known := p.chainNumbers[slot.Districts]
	if !known {
		chain = len(p.chains)
		p.chains, p.chainNumbers[slot.Districts] = append(p.chains, slot.Districts), chain
	}
	weight := task.revision.Weight(task.Task, id)
	p.byID[id] = place{slot.Number, weight, chain}
	for i := range p.full {
		drop, stock := &p.full[i], task.Drops[i].Stock*weight
		if !known {
			drop.byChain = append(drop.byChain, 0)
		}
		if stock > 0 {
			drop.stocked.Add(slot.Number)
			drop.byChain[chain], drop.total = drop.byChain[chain]+stock, drop.total+stock
		}
	}
}

func (s placeStock) clone() placeStock {
	clone := make(placeStock, len(s))
	for i, drop := range s {
		clone[i] = dropStock{slices.Clone(drop.stocked), slices.Clone(drop.byChain), drop.total}
	}
	return clone
}

// take lowers a place's pool, which was full or has been emptied. Stock is the drop's, before the weight.
func (d *dropStock) take(p place, stock, taken int64) {
	if !d.stocked.Has(p.slot) {
		return
	}
	if stock *= p.weight; taken >= stock {
		taken = stock
		d.stocked.Remove(p.slot)
	}
	d.byChain[p.chain], d.total = d.byChain[p.chain]-taken, d.total-taken
}

// placeCounts is the stock of all of a layout's tasks with pools for each place, under one snapshot.
// It holds for any time, so that a round can open or a prize expire without a new count.
type placeCounts struct {
	snapshot *snapshot
	byTask   map[*taskPlaces]taskStock
}

// taskStock leaves paused places out.
type taskStock struct {
	// round is that of the pools in counted. Those of any other round are as in untouched.
	round              int64
	counted, untouched placeStock
}

func (s taskStock) in(round int64) placeStock {
	if round == s.round {
		return s.counted
	}
	return s.untouched
}

// countPlaces prepares the layout's boards for a snapshot.
func (l *Layout) countPlaces(source *snapshot) {
	counts := &placeCounts{source, map[*taskPlaces]taskStock{}}
	byCampaign := map[string]map[string]*placedTask{}
	for i := range l.tasks {
		task := &l.tasks[i]
		if task.places == nil {
			continue
		}
		campaign := task.revision.Campaign
		if byCampaign[campaign.ID] == nil {
			byCampaign[campaign.ID] = map[string]*placedTask{}
		}
		byCampaign[campaign.ID][task.ID] = task
		round, _ := campaign.RoundAt(source.freshnessOf(campaign.ID).asOf)
		untouched := task.stockWithout(source.campaigns[campaign.ID].PausedPoints[task.ID])
		counts.byTask[task.places] = taskStock{task.Pool("", round, "").Round, untouched.clone(), untouched}
	}
	for campaign, tasks := range byCampaign {
		counts.takeIssued(tasks, source.campaigns[campaign].Counters)
	}
	l.placeCounts.Store(counts)
}

func (t *placedTask) stockWithout(paused map[string]bool) placeStock {
	if len(paused) == 0 {
		return t.places.full
	}
	stock := t.places.full.clone()
	for id := range paused {
		if place, ok := t.places.byID[id]; ok {
			for i, drop := range t.Drops {
				stock[i].take(place, drop.Stock, drop.Stock*place.weight)
			}
		}
	}
	return stock
}

// takeIssued passes once over a campaign's pools, however many of its tasks count places.
func (c *placeCounts) takeIssued(tasks map[string]*placedTask, counters Counters) {
	for pool, issued := range counters.Issued {
		task := tasks[pool.Task]
		if task == nil {
			continue
		}
		stock := c.byTask[task.places]
		place, ok := task.places.byID[pool.District]
		if !ok || pool.Round != stock.round {
			continue
		}
		for i := range task.Drops {
			if drop := &task.Drops[i]; drop.Prize == pool.Prize {
				stock.counted[i].take(place, drop.Stock, issued)
			}
		}
	}
}
