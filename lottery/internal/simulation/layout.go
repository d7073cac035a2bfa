package simulation

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/lottery/internal/rules"
)

// taskArea is a task, and where it can be played.
type taskArea struct {
	task   *config.Task
	prizes []*prize // by drop
	places []place
	sites  []*site
	// round is the task's part of the round being played, if it is open.
	round config.Round
	open  bool
	// closes is its end, since the start of the whole round.
	closes time.Duration
	// playing counts the sites that have players and are not sold out.
	playing int
}

// place is a task's points that lie in the same districts, and the players who live there.
type place struct {
	districts            geo.DistrictChain
	points               int64
	firstPlayer, players int
	site                 *site
}

// layAreas finds the points of each task that are live.
func (sim *simulator) layAreas() {
	for i := range sim.campaign.Tasks {
		f := &taskArea{task: &sim.campaign.Tasks[i]}
		for _, drop := range f.task.Drops {
			p := sim.prizes[drop.Prize]
			p.report.Stock += drop.Stock * sim.revision.Pools(f.task)
			p.report.BudgetMinor += drop.BudgetMinor * sim.revision.Pools(f.task)
			f.prizes = append(f.prizes, p)
		}
		census := sim.options.Sets[f.task.Set].ByChain()
		for _, districts := range slices.Sorted(maps.Keys(census)) {
			if _, live := sim.revision.DistrictFor(f.task, districts); live && census[districts] > 0 {
				f.places = append(f.places, place{districts: districts, points: census[districts]})
			}
		}
		sim.areas = append(sim.areas, f)
	}
}

// pointsOf sums by district the points of the areas that count.
func (sim *simulator) pointsOf(counts func(*taskArea) bool) (byDistrict map[geo.DistrictChain]int64, all int64) {
	byDistrict = map[geo.DistrictChain]int64{}
	for _, f := range sim.areas {
		if counts(f) {
			for _, p := range f.places {
				byDistrict[p.districts] += p.points
				all += p.points
			}
		}
	}
	return byDistrict, all
}

// placePlayers gives each district a run of players in proportion to its points.
func (sim *simulator) placePlayers() {
	points, all := sim.pointsOf(func(*taskArea) bool { return true })
	type run struct{ first, count int }
	runs, populated := map[geo.DistrictChain]run{}, map[string]bool{}
	placed, passed := 0, int64(0)
	for _, district := range slices.Sorted(maps.Keys(points)) {
		passed += points[district]
		end := int(math.Round(float64(passed) / float64(all) * float64(sim.options.Players)))
		if end > placed {
			runs[district], placed = run{placed, end - placed}, end
			populated[district.Smallest()] = true
		}
	}
	sim.report.Districts = len(populated)
	for _, f := range sim.areas {
		for i := range f.places {
			p := &f.places[i]
			p.firstPlayer, p.players = runs[p.districts].first, runs[p.districts].count
		}
	}
}

// laySites gives the area a site for each set of pools, with or without players.
func (sim *simulator) laySites(f *taskArea) {
	districts := []string{""}
	if f.task.PerDistrict {
		districts = sim.revision.Districts[f.task.ID]
	}
	for range districts {
		f.sites = append(f.sites, &site{taskArea: f, stocks: make([]rules.Stock, len(f.task.Drops))})
	}
	for i := range f.places {
		p := &f.places[i]
		district, _ := sim.revision.DistrictFor(f.task, p.districts)
		index, _ := slices.BinarySearch(districts, district)
		p.site = f.sites[min(index, len(f.sites)-1)]
		p.site.districts = p.districts
		p.site.placed += p.players
		p.site.away = slices.Grow(p.site.away, p.players)
		for player := range p.players {
			p.site.away = append(p.site.away, visitor{player: int32(p.firstPlayer + player), points: int32(min(p.points, int64(sim.options.Points)))})
		}
	}
}

// shareDraws splits a player's draws among the open tasks, by their points in the district.
func (sim *simulator) shareDraws() {
	points, _ := sim.pointsOf(func(f *taskArea) bool { return f.open })
	for _, f := range sim.areas {
		for _, s := range f.sites {
			s.share = 0
		}
		for _, p := range f.places {
			if f.open && p.players > 0 {
				p.site.share += float64(p.points) / float64(points[p.districts]) * float64(p.players) / float64(p.site.placed)
			}
		}
	}
}
