package simulation

import (
	"cmp"
	"slices"
	"time"
)

// This file tells which pools ran out. A prize's totals hide that: while one
// quiet district keeps its stock, the prize as a whole is never gone.

// How many areas a report lists.
const (
	listedForEachDrop = 50
	listedInAll       = 2000
)

// RunOut is how the pools of one prize in one task ran out. Seconds count from
// the opening of the task's round.
type RunOut struct {
	Task  string `json:"task"`
	Prize string `json:"prize"`
	// Per is "district" or "poi" if each has pools of its own. Otherwise the whole task is one area.
	Per string `json:"per,omitempty"`
	// PerRound says that every round brings new stock. Otherwise an empty pool stays empty.
	PerRound bool `json:"per_round"`
	// Areas counts those with stock, and AreasSoldOut those that ran out at least once.
	Areas        int `json:"areas"`
	AreasSoldOut int `json:"areas_sold_out"`
	// Rounds counts those in which the task is open, and RoundsSoldOut those in which a pool ran out.
	Rounds        int `json:"rounds"`
	RoundsSoldOut int `json:"rounds_sold_out"`
	SellOuts
	// Soonest lists the districts or places that ran out soonest.
	Soonest []SoldOutArea `json:"soonest"`
}

// SellOuts sums up the times that pools became empty.
type SellOuts struct {
	Times          int       `json:"times"`
	FirstAt        time.Time `json:"first_at"`
	SoonestSeconds float64   `json:"soonest_seconds"`
	LatestSeconds  float64   `json:"latest_seconds"`
}

// SoldOutArea is a district or a place that ran out.
type SoldOutArea struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	SellOuts
}

// note relies on the clock never going back.
func (s *SellOuts) note(now time.Time, seconds float64) {
	if s.Times++; s.Times == 1 {
		s.FirstAt, s.SoonestSeconds = now, seconds
	}
	s.SoonestSeconds, s.LatestSeconds = min(s.SoonestSeconds, seconds), max(s.LatestSeconds, seconds)
}

// dropSellOuts are those of one drop, over all its areas.
type dropSellOuts struct {
	SellOuts
	rounds    int
	lastRound int32
}

// noteEmpty follows the win that took a pool's last prize.
func (sim *simulator) noteEmpty(s *site, drop int, now time.Time) {
	if s.sellOuts == nil {
		s.sellOuts = make([]SellOuts, len(s.stocks))
	}
	now = now.Truncate(time.Millisecond)
	all, seconds := &s.dropSellOuts[drop], *secondsOf(now.Sub(s.round.Start))
	s.sellOuts[drop].note(now, seconds)
	if all.note(now, seconds); all.lastRound != sim.roundNumber {
		all.rounds, all.lastRound = all.rounds+1, sim.roundNumber
	}
}

func (sim *simulator) reportRunOuts() {
	room := listedInAll
	sim.report.RunOuts = []RunOut{}
	for _, f := range sim.areas {
		for drop, all := range f.dropSellOuts {
			if all.Times > 0 {
				r := sim.runOutOf(f, drop, min(room, listedForEachDrop))
				sim.report.RunOuts, room = append(sim.report.RunOuts, r), room-len(r.Soonest)
			}
		}
	}
}

func (sim *simulator) runOutOf(f *taskArea, drop, listed int) RunOut {
	all := f.dropSellOuts[drop]
	r := RunOut{
		Task: f.task.ID, Prize: f.task.Drops[drop].Prize, Per: f.task.AreaKind(), PerRound: f.task.PerRound,
		Rounds: f.roundsOpen, RoundsSoldOut: all.rounds, SellOuts: all.SellOuts, Soonest: []SoldOutArea{},
	}
	var areas []SoldOutArea
	for _, s := range f.sites {
		if s.weight > 0 {
			r.Areas++
		}
		if s.sellOuts != nil && s.sellOuts[drop].Times > 0 {
			areas = append(areas, SoldOutArea{s.area, s.area, s.sellOuts[drop]})
		}
	}
	if r.AreasSoldOut = len(areas); r.Per == "" {
		return r
	}
	slices.SortStableFunc(areas, func(a, b SoldOutArea) int {
		if r.PerRound {
			return cmp.Compare(a.SoonestSeconds, b.SoonestSeconds)
		}
		return a.FirstAt.Compare(b.FirstAt)
	})
	for _, area := range areas[:min(len(areas), listed)] {
		if name := sim.options.AreaName; name != nil {
			area.Name = cmp.Or(name(f.task, area.ID), area.ID)
		}
		r.Soonest = append(r.Soonest, area)
	}
	return r
}
