package simulation

import (
	"math"
	"time"
)

// grants are those of one task, in the part of a round that lies within one local day.
type grants struct {
	from, until time.Duration // since the round's start
	due, made   int64
	// owed is the fraction of a grant that earlier parts have left.
	owed float64
	// served counts the players who have had their turn. Nobody has another until all have.
	served int
}

// planGrants gives the next part of the round its share of the day's grants.
func (sim *simulator) planGrants(s *site, from time.Duration) {
	c, g := sim.campaign, s.grants
	today, tomorrow := c.Day(sim.round.Start.Add(from))
	g.from, g.until = from, min(s.closes, tomorrow.Sub(sim.round.Start))
	openToday := c.OpenTime(s.task, tomorrow) - c.OpenTime(s.task, today)
	g.owed += float64(len(s.away)) * sim.options.GrantsPerDay * float64(g.until-g.from) / float64(openToday)
	g.due, g.made = int64(math.Floor(g.owed+0.5)), 0
	g.owed -= float64(g.due)
	sim.callGrant(s)
}

// callGrant plans the next grant or, after the last, the next day.
func (sim *simulator) callGrant(s *site) {
	switch g := s.grants; {
	case g.made < g.due:
		part := (float64(g.made) + sim.dice.Float64()) / float64(g.due)
		at := min(g.from+time.Duration(part*float64(g.until-g.from)), g.until-1)
		sim.eventQueue.push(event{at: at, kind: granting, line: s.line(0)})
	case g.until < s.closes:
		sim.eventQueue.push(event{at: g.until, kind: newDay, line: s.line(0)})
	}
}

// grant draws for any player whose turn has not come yet. A refused grant is not sent again.
func (sim *simulator) grant(s *site) {
	g := s.grants
	anyone := g.served + sim.dice.IntN(len(s.away)-g.served)
	s.away[g.served], s.away[anyone] = s.away[anyone], s.away[g.served]
	v := &s.away[g.served]
	g.served, g.made = (g.served+1)%len(s.away), g.made+1
	if refusal := sim.roll(s, v); refusal != nil {
		sim.refusals[refusal.Code]++
	} else {
		v.triesUsed++
		sim.report.Grants++
	}
	sim.callGrant(s)
}
