package simulation

import (
	"math"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/message"
)

// maxSteps stops a run whose refusals, which cannot be foreseen, pile up.
const maxSteps = 500_000_000

const (
	smallerCrowd    = "simulate fewer players or points, or a copy of the file with an earlier end"
	smallerCampaign = "simulate a copy of the file with fewer tasks or an earlier end"
)

type limit struct {
	what       string
	size, most float64
	advice     string
}

func checkLimits(limits ...limit) error {
	for _, l := range limits {
		if l.size > l.most {
			return message.New("simulation:too_large", "too large to simulate: %s come to %.0f, and the limit is %.0f; %s", l.what, l.size, l.most, l.advice)
		}
	}
	return nil
}

// checkSize needs no memory, so it comes before anything is laid out.
func checkSize(revision *config.Revision, options Options, rounds int) error {
	c := revision.Campaign
	var places, openings, taskRounds, visits float64
	perPlayer := float64(len(c.Tasks) + len(c.Prizes))
	for i := range c.Tasks {
		task := &c.Tasks[i]
		areas := max(1, len(revision.Areas(task)))
		places += float64(max(areas, len(options.Sets[task.Set].Districts), len(options.Sets[task.Set].Chains)) * len(task.Drops))
		open := float64(len(c.RoundsOf(task)))
		taskRounds += open
		openings += open * float64(areas*len(task.Drops))
		if task.PerPOI {
			visits += open * float64(min(areas, options.Points))
		}
		if task.PerPOI || len(task.Needs()) > 0 {
			perPlayer++ // such a task keeps about twice as much of each player
		}
	}
	players := float64(options.Players)
	return checkLimits(
		limit{"players × (tasks + prizes)", players * perPlayer, 3e7, "simulate fewer players"},
		limit{"players × tasks × rounds", players * taskRounds, 2e10, smallerCrowd},
		limit{"players × places visited × rounds", players * visits, 1e9, smallerCrowd},
		limit{"drops × districts or places", places, 2e6, "simulate a copy of the file with fewer tasks"},
		limit{"drops × districts or places × rounds", openings, 5e7, smallerCampaign},
		limit{"(tasks + prizes) × rounds", float64(len(c.Tasks)+len(c.Prizes)) * float64(rounds), 1e6, smallerCampaign},
	)
}

// checkRolls foresees the work: a task is played until its tries, its prizes or the items that it costs are gone.
func (sim *simulator) checkRolls() error {
	rolls := make([]float64, len(sim.areas))
	for i, f := range sim.areas {
		rolls[i] = sim.rollsWanted(f)
	}
	// Items may buy rolls that win items. Each pass tightens the bounds along one more such link.
	const passes = 64
	for range passes {
		if !sim.boundByItems(rolls) {
			break
		}
	}
	var all float64
	for _, n := range rolls {
		all += n
	}
	return checkLimits(limit{"the draws to expect", all, 2e8, smallerCrowd})
}

// rollsWanted is how often the crowd would draw if items were free.
func (sim *simulator) rollsWanted(f *taskArea) (rolls float64) {
	c, rounds := sim.campaign, sim.campaign.RoundsOf(f.task)
	if f.grants != nil { // each is played, even if it is refused
		return float64(sim.options.Players) * sim.options.GrantsPerDay * daysOf(c, rounds)
	}
	forMembers := sim.forMembers(f)
	for _, p := range f.places {
		players := p.players
		if forMembers {
			players = sim.membersBelow(p.firstPlayer+p.players) - sim.membersBelow(p.firstPlayer)
		}
		each := float64(min(p.points, int64(sim.options.Points))) * float64(f.task.Tries) * float64(len(rounds))
		if f.task.Tries == 0 {
			each = float64(c.OpenTime(f.task, f.task.End)) / float64(sim.options.DrawEvery)
		}
		if c.Limits.TriesPerDay > 0 {
			each = min(each, float64(c.Limits.TriesPerDay)*daysOf(c, rounds))
		}
		rolls += float64(players) * each
	}
	return min(rolls, sim.rollsToEmpty(f))
}

// daysOf returns about how many local days the rounds touch.
func daysOf(c *config.Campaign, rounds []config.Round) float64 {
	if len(rounds) == 0 {
		return 0
	}
	first, _ := c.Day(rounds[0].Start)
	days := math.Ceil(rounds[len(rounds)-1].End.Sub(first).Hours() / 24)
	if len(c.Rounds) > 0 {
		return min(days, 2*float64(len(rounds)))
	}
	return days
}

// boundByItems lowers each task's rolls to what the items to expect can pay for, and reports whether it lowered any.
func (sim *simulator) boundByItems(rolls []float64) (lowered bool) {
	supply := map[*prize]float64{}
	for i, f := range sim.areas {
		for j, drop := range f.task.Drops {
			if item := f.prizes[j]; item.spent != nil {
				wins := rolls[i]
				if !drop.Fallback {
					wins *= drop.Chance.Float64()
				}
				supply[item] += min(wins, sim.mostWins(f, drop))
			}
		}
	}
	for i, f := range sim.areas {
		for _, cost := range f.costs {
			if paid := supply[cost.item] / float64(cost.count); paid < rolls[i] && f.grants == nil {
				rolls[i], lowered = paid, true
			}
		}
	}
	return lowered
}

// mostWins is what a drop's stock and the players' quotas allow.
func (sim *simulator) mostWins(f *taskArea, drop config.Drop) float64 {
	wins := float64(drop.Stock) * float64(f.shares)
	for _, quota := range []int64{sim.campaign.Limits.Wins, sim.prizes[drop.Prize].PerUser} {
		if quota > 0 {
			wins = min(wins, float64(quota)*float64(sim.options.Players))
		}
	}
	return wins
}

func (sim *simulator) rollsToEmpty(f *taskArea) (rolls float64) {
	var fallbackRolls float64
	for _, drop := range f.task.Drops {
		wins := sim.mostWins(f, drop)
		if drop.Fallback {
			fallbackRolls = wins // once the others are gone, it takes every roll
		} else if wins > 0 {
			rolls = max(rolls, wins/drop.Chance.Float64())
		}
	}
	return rolls + fallbackRolls
}
