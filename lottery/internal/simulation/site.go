package simulation

import (
	"time"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/lottery/internal/rules"
)

// visitor is one player at one task.
type visitor struct {
	player, points int32
	// The points and the tries at the present one that are used, in the round of that number.
	round, pointsUsed, triesUsed int32
}

// site is one pool of each of a task's drops, and the players who draw from them.
type site struct {
	*field
	// districts are those of one of the site's points.
	districts geo.DistrictChain
	stocks    []rules.Stock
	// share is the part of its players' draws that the site gets.
	share   float64
	settled int

	// A visitor is away until arriving, then in a line or asleep, and then done for the round.
	away, done        []visitor
	lines             []*line
	expected, arrived int
	soldOut           bool
}

// openSite stocks the site for a round, and calls its first player.
func (g *game) openSite(s *site) {
	if s.task.PerRound {
		clear(s.stocks)
	}
	for i, p := range s.prizes {
		p.offer(g.round, s.task.Drops[i].Stock-s.stocks[i].Issued)
	}
	s.away, s.done = append(s.away, s.done...), s.done[:0]
	for _, l := range s.lines {
		s.away = append(s.away, l.visitors...)
		*l = line{site: s, closed: l.closed, visitors: l.visitors[:0], next: never}
	}
	s.expected, s.arrived, s.soldOut = len(s.away), 0, false
	if s.expected > 0 {
		s.playing++
		g.callNext(s)
	}
}

// arrivalSpan returns from when, and over how long, a field's players come.
func (g *game) arrivalSpan(f *field) (from, span time.Duration) {
	return f.round.Start.Sub(g.round.Start), min(g.options.Arrival, f.round.End.Sub(f.round.Start))
}

func (g *game) callNext(s *site) {
	if len(s.away) > 0 {
		from, span := g.arrivalSpan(s.field)
		part := (float64(s.arrived) + g.dice.Float64()) / float64(s.expected)
		g.agenda.push(event{at: from + time.Duration(part*float64(span)), kind: arrival, line: s.line(0)})
	}
}

// arrive lets in one player, or at once all who come before the line moves again.
func (g *game) arrive(l *line) {
	s, due := l.site, l.site.expected
	if from, span := g.arrivalSpan(s.field); l.heldUntil < from+span && span > 0 {
		due = int(float64(s.expected) * float64(max(0, l.heldUntil-from)) / float64(span))
	}
	last, anyone := len(s.away)-1, g.dice.IntN(len(s.away))
	s.away[last], s.away[anyone] = s.away[anyone], s.away[last]
	stay := len(s.away) - max(1, due-s.arrived)
	g.join(l, s.away[stay:]...)
	s.away, s.arrived = s.away[:stay], s.expected-stay
	g.callNext(s)
}

// sellOut ends the site's round. All who still meant to draw there hear of it once.
func (g *game) sellOut(s *site) {
	told := len(s.away)
	for _, l := range s.lines {
		told += len(l.visitors)
	}
	g.refusals[rules.SoldOut] += float64(told)
	s.soldOut = true
	s.playing--
}
