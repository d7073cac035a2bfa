package simulation

import (
	"time"

	"github.com/redrain/redrain/lottery/internal/rules"
)

// draw lets any one of the line's visitors open a point, standing right on it.
func (g *game) draw(l *line) {
	s, index := l.site, g.dice.IntN(len(l.visitors))
	v := &l.visitors[index]
	if v.round != g.roundNumber {
		*v = visitor{player: v.player, points: v.points, round: g.roundNumber}
	}
	d := rules.Draw{Revision: g.revision, Task: s.task, Districts: s.districts, Fix: g.fix, Now: g.round.Start.Add(g.now)}
	state := g.stateOf(s, v)
	roll, refusal := rules.Decide(d, state, g.dice)
	if refusal != nil {
		g.refuse(l, index, d, state, refusal)
	} else {
		g.record(s, v.player, roll.Win, d.Now)
		if v.useTry(s.task.Tries); v.pointsUsed == v.points {
			s.done = append(s.done, l.remove(index))
		}
	}
	l.next = never
	g.plan(l, len(l.visitors))
}

func (v *visitor) useTry(tries int64) {
	if v.triesUsed++; int64(v.triesUsed) == tries {
		v.pointsUsed, v.triesUsed = v.pointsUsed+1, 0
	}
}

func (g *game) stateOf(s *site, v *visitor) rules.State {
	g.drops = g.drops[:0]
	for i, p := range s.prizes {
		g.drops = append(g.drops, rules.DropState{Stock: s.stocks[i], Supply: p.supply, Standing: p.standings[v.player]})
	}
	return rules.State{TriesUsed: int64(v.triesUsed), Standing: g.standings[v.player], Drops: g.drops}
}

func (g *game) record(s *site, player int32, win *rules.Win, now time.Time) {
	if win == nil {
		g.report.Misses++
		return
	}
	if win.Standing.Wins == 1 {
		g.report.Winners++
	}
	g.report.Wins++
	g.report.SpentMinor += win.AmountMinor
	p := s.prizes[win.Drop]
	g.standings[player] = win.Standing
	s.stocks[win.Drop], p.supply, p.standings[player] = win.After.Stock, win.After.Supply, win.After.Standing
	step := int64(now.Sub(g.campaign.Start)/time.Second) / g.report.StepSeconds
	p.countWin(win.AmountMinor, g.now, step, win.After.Stock.Issued == s.task.Drops[win.Drop].Stock)
}

// refuse lets a refusal act on all whom it concerns: the site, the line or the one visitor.
func (g *game) refuse(l *line, index int, d rules.Draw, state rules.State, refusal *rules.Refusal) {
	s := l.site
	if refusal.Code == rules.SoldOut {
		g.sellOut(s)
		return
	}
	g.refusals[refusal.Code]++
	closed, forGood := g.closedTo(s, state, rules.MillisOf(d.Now))
	retry := refusal.RetryAt.Sub(g.round.Start)
	switch {
	case refusal.Code == rules.HeldBack && closed == l.closed:
		g.hold(l, max(retry, g.now+g.turnWait(l, d, state)))
	case refusal.Code == rules.HeldBack:
		g.join(s.line(closed), l.remove(index))
	case forGood:
		l.remove(index)
	case retry > g.now && retry < s.closes:
		g.agenda.push(event{at: retry, kind: waking, line: s.line(0), sleeper: l.remove(index)})
	default:
		s.done = append(s.done, l.remove(index))
	}
}

// closedTo returns the drops that a player's quotas close, and whether nothing will ever open again.
func (g *game) closedTo(s *site, state rules.State, at rules.Millis) (closed uint64, forGood bool) {
	if refusal := rules.CampaignQuota(g.campaign).Check(state.Standing, at); refusal != nil {
		return 0, refusal.RetryAt.IsZero()
	}
	forGood = true
	for i, p := range s.prizes {
		refusal := rules.PrizeQuota(g.campaign, p.Prize).Check(state.Drops[i].Standing, at)
		if refusal != nil {
			closed |= dropBit(i)
		}
		forGood = forGood && refusal != nil && refusal.RetryAt.IsZero()
	}
	return closed, forGood
}
