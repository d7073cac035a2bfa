package simulation

import (
	"time"

	"github.com/redrain/redrain/lottery/internal/rules"
)

// This file does what a ledger would: it gives the rules their state, and stores what they decide.

// pointCode is on every poster, and no player mistypes it.
const pointCode = "code"

// dayTries counts a player's rolls on the day of that number.
type dayTries struct{ day, used int32 }

// roll asks the rules. With a refusal, it returns what they were asked.
func (sim *simulator) roll(s *site, v *visitor) (d rules.Draw, state rules.State, refusal *rules.Refusal) {
	v.enter(sim.roundNumber)
	d = rules.Draw{
		Revision: sim.revision, Task: s.task, Districts: s.districts, Fix: sim.fix, Code: pointCode,
		Groups: s.groups, Grant: s.grants != nil, Now: sim.round.Start.Add(sim.now),
	}
	if s.task.PerPOI {
		d.POI = s.area
	}
	sim.drops, sim.held = sim.drops[:0], sim.held[:0]
	for i, p := range s.prizes {
		sim.drops = append(sim.drops, rules.DropState{Stock: s.stocks[i], PrizeCounter: p.counter, WinCount: p.winCounts[v.player]})
	}
	for _, n := range s.needs {
		sim.held = append(sim.held, n.item.heldBy(v.player))
	}
	state = rules.State{TriesUsed: int64(v.triesUsed), Code: pointCode, Held: sim.held, WinCount: sim.winCounts[v.player], Drops: sim.drops}
	var today *dayTries
	if sim.dayTries != nil && d.CountsToday() {
		today = sim.triesOn(d.Now, v.player)
		state.TriesToday = int64(today.used)
	}
	roll, refusal := rules.Decide(d, state, sim.dice)
	if refusal != nil {
		return d, state, refusal
	}
	if today != nil {
		today.used++
	}
	if s.needs != nil {
		s.spend(v.player, roll.Win != nil)
	}
	sim.record(s, v.player, roll.Win, d.Now)
	return d, state, nil
}

// triesOn relies on the clock never going back.
func (sim *simulator) triesOn(now time.Time, player int32) *dayTries {
	if !now.Before(sim.tomorrow) {
		_, sim.tomorrow = sim.campaign.Day(now)
		sim.dayNumber++
	}
	tries := &sim.dayTries[player]
	if tries.day != sim.dayNumber {
		*tries = dayTries{day: sim.dayNumber}
	}
	return tries
}

func (sim *simulator) record(s *site, player int32, win *rules.Win, now time.Time) {
	if win == nil {
		sim.report.Misses++
		return
	}
	if win.WinCount.Wins == 1 {
		sim.report.Winners++
	}
	sim.report.Wins++
	sim.report.SpentMinor += win.AmountMinor
	p := s.prizes[win.Drop]
	sim.winCounts[player] = win.WinCount
	s.stocks[win.Drop], p.counter, p.winCounts[player] = win.After.Stock, win.After.PrizeCounter, win.After.WinCount
	step := int64(now.Sub(sim.campaign.Start)/time.Second) / sim.report.StepSeconds
	p.countWin(win.AmountMinor, sim.now, step, sim.leftAt(s, win.Drop) == 0)
	sim.recall(p, player, now)
}
