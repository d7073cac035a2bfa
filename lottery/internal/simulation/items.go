package simulation

import (
	"time"

	"github.com/redrain/redrain/config"
)

// This file is about the items that players hold, and the tasks that wait for them.

// need is a number of one item.
type need struct {
	item  *prize
	count int64
}

// collector is one player at a task that needs items.
type collector struct {
	// visitor is kept here while lacking is true, and is then nowhere else.
	visitor                 visitor
	site                    int32 // the index of their home among the task's
	lacking, afforded, drew bool
}

// layNeeds ties a task to the items that it needs.
func (sim *simulator) layNeeds(f *taskArea) {
	resolve := func(counts []config.ItemCount) (needs []need) {
		for _, n := range counts {
			needs = append(needs, need{sim.prizes[n.Prize], n.Count})
		}
		return needs
	}
	f.needs, f.costs = resolve(f.task.Needs()), resolve(f.task.Costs)
	for _, n := range f.needs {
		n.item.neededBy = append(n.item.neededBy, f)
	}
	for _, n := range f.costs {
		if n.item.spent == nil {
			n.item.spent = make([]int64, sim.options.Players)
		}
	}
}

// layCollectors makes all of a task's players wait, since nobody starts with an item.
func (sim *simulator) layCollectors(f *taskArea) {
	f.collectors, f.report = make([]collector, sim.options.Players), ItemTask{Task: f.task.ID}
	for i, s := range f.homes {
		for _, v := range s.away {
			f.collectors[v.player] = collector{visitor: v, site: int32(i), lacking: true}
		}
		f.report.Players += int64(len(s.away))
		if f.grants == nil { // a grant comes whatever the player holds
			s.away = nil
		}
	}
}

func (p *prize) heldBy(player int32) int64 {
	if p.spent == nil {
		return p.winCounts[player].Wins
	}
	return p.winCounts[player].Wins - p.spent[player]
}

// affordable only says whether a player tries. Whether they may is for the rules to say.
func (f *taskArea) affordable(player int32) bool {
	for _, n := range f.needs {
		if n.item.heldBy(player) < n.count {
			return false
		}
	}
	return true
}

// awaitItems keeps a visitor out of all lines and rounds until [simulator.recall].
func (f *taskArea) awaitItems(v visitor) {
	c := &f.collectors[v.player]
	c.visitor, c.lacking = v, true
}

// spend takes a roll's costs, and counts the roll.
func (f *taskArea) spend(player int32, won bool) {
	for _, n := range f.costs {
		n.item.spent[player] += n.count
	}
	f.report.Draws++
	if won {
		f.report.Wins++
	}
	if c := &f.collectors[player]; !c.drew {
		c.drew = true
		f.report.Drew++
	}
}

// recall sends a player who has won an item to each task that they can now afford.
func (sim *simulator) recall(item *prize, player int32, now time.Time) {
	for _, f := range item.neededBy {
		c := &f.collectors[player]
		if !c.lacking || !f.affordable(player) {
			continue
		}
		c.lacking = false
		if !c.afforded && sim.campaign.OpenTime(f.task, now) < sim.campaign.OpenTime(f.task, f.task.End) {
			c.afforded = true
			f.report.CouldAfford++
		}
		switch home := f.homes[c.site]; {
		case f.grants != nil:
		case !f.open || sim.now >= f.closes:
			home.done = append(home.done, c.visitor)
		case now.Before(f.round.Start):
			from, span := sim.arrivalSpan(f)
			sim.eventQueue.push(event{at: from + time.Duration(sim.dice.Float64()*float64(span)), kind: waking, line: home.line(0), sleeper: c.visitor})
		default:
			sim.admit(home.line(0), c.visitor)
		}
	}
}

func (sim *simulator) reportItems() {
	for _, f := range sim.areas {
		if f.needs != nil {
			sim.report.Tasks = append(sim.report.Tasks, f.report)
		}
	}
	for i := range sim.campaign.Prizes {
		p := sim.prizes[sim.campaign.Prizes[i].ID]
		if p.neededBy == nil {
			continue
		}
		balance := ItemBalance{Prize: p.ID, Won: p.report.Wins}
		for player := range int32(sim.options.Players) {
			if held := p.heldBy(player); held > 0 {
				balance.Left += held
				balance.Holders++
			}
		}
		balance.Spent = balance.Won - balance.Left
		sim.report.Items = append(sim.report.Items, balance)
	}
}
