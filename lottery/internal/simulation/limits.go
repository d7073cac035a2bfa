package simulation

import (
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
	var places, openings, taskRounds float64
	for i := range c.Tasks {
		task := &c.Tasks[i]
		districts := max(1, len(options.Sets[task.Set].Districts), len(options.Sets[task.Set].Chains), len(revision.Districts[task.ID]))
		places += float64(districts * len(task.Drops))
		open := float64(len(c.RoundsOf(task)))
		taskRounds += open
		openings += open * float64(max(1, len(revision.Districts[task.ID]))*len(task.Drops))
	}
	players := float64(options.Players)
	return checkLimits(
		limit{"players × (tasks + prizes)", players * float64(len(c.Tasks)+len(c.Prizes)), 3e7, "simulate fewer players"},
		limit{"players × tasks × rounds", players * taskRounds, 2e10, smallerCrowd},
		limit{"drops × districts", places, 2e6, "simulate a copy of the file with fewer tasks"},
		limit{"drops × districts × rounds", openings, 5e7, smallerCampaign},
		limit{"(tasks + prizes) × rounds", float64(len(c.Tasks)+len(c.Prizes)) * float64(rounds), 1e6, smallerCampaign},
	)
}

// checkRolls foresees the work: a task is played until its tries or its prizes are gone.
func (sim *simulator) checkRolls() error {
	var rolls float64
	for _, f := range sim.areas {
		var tries float64
		for _, p := range f.places {
			tries += float64(p.players) * float64(min(p.points, int64(sim.options.Points))) * float64(f.task.Tries)
		}
		rolls += min(tries*float64(len(sim.campaign.RoundsOf(f.task))), sim.rollsToEmpty(f.task))
	}
	return checkLimits(limit{"the draws to expect", rolls, 2e8, smallerCrowd})
}

func (sim *simulator) rollsToEmpty(task *config.Task) (rolls float64) {
	var fallbackRolls float64
	for _, drop := range task.Drops {
		wins := float64(drop.Stock) * float64(sim.revision.Pools(task))
		for _, quota := range []int64{sim.campaign.Limits.Wins, sim.prizes[drop.Prize].PerUser} {
			if quota > 0 {
				wins = min(wins, float64(quota)*float64(sim.options.Players))
			}
		}
		if drop.Fallback {
			fallbackRolls = wins // once the others are gone, it takes every roll
		} else if wins > 0 {
			rolls = max(rolls, wins/drop.Chance.Float64())
		}
	}
	return rolls + fallbackRolls
}
