package simulation

import (
	"math"
	"time"

	"github.com/redrain/redrain/lottery/internal/rules"
)

const never = time.Duration(math.MaxInt64)

// line holds the visitors of a site to whom quotas close the same drops, so
// that what holds back one of them holds back all.
type line struct {
	site *site
	// closed has a bit for each of those drops.
	closed          uint64
	visitors        []visitor
	heldUntil, next time.Duration
}

func (s *site) line(closed uint64) *line {
	for _, l := range s.lines {
		if l.closed == closed {
			return l
		}
	}
	s.lines = append(s.lines, &line{site: s, closed: closed, next: never})
	return s.lines[len(s.lines)-1]
}

func (l *line) remove(index int) visitor {
	v, last := l.visitors[index], len(l.visitors)-1
	l.visitors[index], l.visitors = l.visitors[last], l.visitors[:last]
	return v
}

func (g *game) join(l *line, visitors ...visitor) {
	l.visitors = append(l.visitors, visitors...)
	g.plan(l, len(visitors))
}

// plan finds when the first of some visitors draws, and brings the line's next draw forward to then.
func (g *game) plan(l *line, visitors int) {
	if visitors == 0 {
		return
	}
	at := float64(max(g.now, l.heldUntil)) + g.dice.ExpFloat64()/g.drawsPerNano(l.site, visitors)
	if at < float64(min(l.next, l.site.closes)) {
		l.next = max(time.Duration(at), g.now, l.heldUntil) // whatever the rounding
		g.agenda.push(event{at: l.next, kind: draw, line: l})
	}
}

func (g *game) drawsPerNano(s *site, visitors int) float64 {
	return float64(visitors) * s.share / float64(g.options.DrawEvery)
}

// hold skips the line's draws until a time, and counts those it would have made.
func (g *game) hold(l *line, until time.Duration) {
	l.heldUntil = min(until, l.site.closes)
	g.refusals[rules.HeldBack] += float64(l.heldUntil-g.now) * g.drawsPerNano(l.site, len(l.visitors))
}

// turnWait spreads the return of sites that wait for one prize's rate. Else
// thousands would come back for each single prize, and all but one in vain.
// Together they still come so often that the rate's bucket is seldom left full.
func (g *game) turnWait(l *line, d rules.Draw, state rules.State) time.Duration {
	const fewSites, returnsPerPrize, returnsPerRefill = 8, 4, 128
	s, gap := l.site, never
	if s.playing <= fewSites {
		return 0
	}
	for i, p := range s.prizes {
		state.Drops[i].Supply.Bucket = rules.Bucket{}
		if l.closed&dropBit(i) == 0 && s.stocks[i].Issued < s.task.Drops[i].Stock {
			if p.Rate.Count == 0 {
				return 0
			}
			gap = min(gap, p.Rate.Per/time.Duration(max(returnsPerPrize*p.Rate.Count, returnsPerRefill)))
		}
	}
	if _, refusal := rules.Decide(d, state, g.dice); refusal != nil || gap == never {
		return 0 // the site's own pace holds it
	}
	return time.Duration(2 * g.dice.Float64() * float64(gap) * float64(s.playing))
}

// dropBit lets drops past the 64th share bits, which only makes lines coarser.
func dropBit(index int) uint64 { return 1 << (index % 64) }
