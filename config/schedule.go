package config

import (
	"sort"
	"time"
)

// Round is one dated occurrence of a daily round. Start is inside it and End is not.
type Round struct {
	// Key is the start in Unix seconds before any clipping, so that moving a
	// campaign's start renames no round. It is 0 in a campaign without rounds.
	Key        int64
	Start, End time.Time
}

type datedRound struct {
	Round
	openBefore time.Duration // the length of all earlier rounds
}

func (r Round) empty() bool { return !r.Start.Before(r.End) }

func (r Round) clip(start, end time.Time) Round {
	if r.Start.Before(start) {
		r.Start = start
	}
	if r.End.After(end) {
		r.End = end
	}
	return r
}

// planRounds dates every round, or reports that there are too many.
func (c *Campaign) planRounds() (schedule []datedRound, ok bool) {
	if len(c.Rounds) == 0 {
		return []datedRound{{Round: Round{Start: c.Start, End: c.End}}}, true
	}
	var open time.Duration
	last := wallDate(c.Zone, c.End).Add(day)
	for date := wallDate(c.Zone, c.Start).Add(-2 * day); !date.After(last); date = date.Add(day) {
		for _, window := range c.Rounds {
			if round := window.on(c.Zone, date).clip(c.Start, c.End); !round.empty() {
				schedule = append(schedule, datedRound{round, open})
				open += round.End.Sub(round.Start)
			}
		}
		if len(schedule) > maxDatedRounds {
			return nil, false
		}
	}
	return schedule, true
}

// RoundAt returns the round that is open at t, clipped to the campaign.
func (c *Campaign) RoundAt(t time.Time) (Round, bool) { return c.OpenRound(nil, t) }

// OpenRound returns the round that is open for the task at t, clipped to the
// task. A nil task stands for the whole campaign.
func (c *Campaign) OpenRound(task *Task, t time.Time) (Round, bool) {
	if i := firstEndingAfter(c.schedule, t); i < len(c.schedule) {
		if round := c.schedule[i].clip(c.span(task)); !t.Before(round.Start) && t.Before(round.End) {
			return round, true
		}
	}
	return Round{}, false
}

// RoundsOf returns the task's rounds in order, clipped to it.
// A nil task stands for the whole campaign.
func (c *Campaign) RoundsOf(task *Task) []Round {
	dated := c.scheduleOf(task)
	rounds := make([]Round, len(dated))
	for i := range dated {
		rounds[i] = dated[i].clip(c.span(task))
	}
	return rounds
}

// NextRound returns the task's first round that, once clipped, starts after a time.
// A nil task stands for the whole campaign.
func (c *Campaign) NextRound(task *Task, after time.Time) (Round, bool) {
	dated := c.scheduleOf(task)
	i := sort.Search(len(dated), func(i int) bool { return dated[i].clip(c.span(task)).Start.After(after) })
	if i == len(dated) {
		return Round{}, false
	}
	return dated[i].clip(c.span(task)), true
}

// OpenTime returns how long the task has been open from its start until a time.
// A nil task stands for the whole campaign.
func (c *Campaign) OpenTime(task *Task, until time.Time) time.Duration {
	start, end := c.span(task)
	if until.Before(end) {
		end = until
	}
	return max(0, c.openUntil(end)-c.openUntil(start))
}

// StartsRound reports whether key names a round on some date, inside the
// campaign or not: whether counters under that key still fit the daily rounds.
func (c *Campaign) StartsRound(key int64) bool {
	if key == 0 || len(c.Rounds) == 0 {
		return key == 0 && len(c.Rounds) == 0
	}
	today := wallDate(c.Zone, time.Unix(key, 0))
	for _, date := range [...]time.Time{today, today.Add(-day)} { // a jump can push a start past midnight
		for _, window := range c.Rounds {
			if round := window.on(c.Zone, date); round.Key == key && !round.empty() {
				return true
			}
		}
	}
	return false
}

func (c *Campaign) span(task *Task) (start, end time.Time) {
	if task == nil {
		return c.Start, c.End
	}
	return task.Start, task.End
}

// scheduleOf returns the rounds that touch the task, unclipped.
func (c *Campaign) scheduleOf(task *Task) []datedRound {
	start, end := c.span(task)
	rest := c.schedule[firstEndingAfter(c.schedule, start):]
	return rest[:sort.Search(len(rest), func(i int) bool { return !rest[i].Start.Before(end) })]
}

func (c *Campaign) openUntil(t time.Time) time.Duration {
	round := &c.schedule[min(firstEndingAfter(c.schedule, t), len(c.schedule)-1)]
	return round.openBefore + min(max(0, t.Sub(round.Start)), round.End.Sub(round.Start))
}

func firstEndingAfter(rounds []datedRound, t time.Time) int {
	return sort.Search(len(rounds), func(i int) bool { return rounds[i].End.After(t) })
}
