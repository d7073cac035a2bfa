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

// field is a task, and where it can be played.
type field struct {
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

// layFields finds the points of each task that are live.
func (g *game) layFields() {
	for i := range g.campaign.Tasks {
		f := &field{task: &g.campaign.Tasks[i]}
		for _, drop := range f.task.Drops {
			p := g.prizes[drop.Prize]
			p.report.Stock += drop.Stock * g.revision.Pools(f.task)
			p.report.BudgetMinor += drop.BudgetMinor * g.revision.Pools(f.task)
			f.prizes = append(f.prizes, p)
		}
		census := g.options.Sets[f.task.Set].ByChain()
		for _, districts := range slices.Sorted(maps.Keys(census)) {
			if _, live := g.revision.DistrictFor(f.task, districts); live && census[districts] > 0 {
				f.places = append(f.places, place{districts: districts, points: census[districts]})
			}
		}
		g.fields = append(g.fields, f)
	}
}

// pointsOf sums by district the points of the fields that count.
func (g *game) pointsOf(counts func(*field) bool) (byDistrict map[geo.DistrictChain]int64, all int64) {
	byDistrict = map[geo.DistrictChain]int64{}
	for _, f := range g.fields {
		if counts(f) {
			for _, p := range f.places {
				byDistrict[p.districts] += p.points
				all += p.points
			}
		}
	}
	return byDistrict, all
}

// settlePlayers gives each district a run of players in proportion to its points.
func (g *game) settlePlayers() {
	points, all := g.pointsOf(func(*field) bool { return true })
	type run struct{ first, count int }
	runs, settledIn := map[geo.DistrictChain]run{}, map[string]bool{}
	settled, passed := 0, int64(0)
	for _, district := range slices.Sorted(maps.Keys(points)) {
		passed += points[district]
		end := int(math.Round(float64(passed) / float64(all) * float64(g.options.Players)))
		if end > settled {
			runs[district], settled = run{settled, end - settled}, end
			settledIn[district.Smallest()] = true
		}
	}
	g.report.Districts = len(settledIn)
	for _, f := range g.fields {
		for i := range f.places {
			p := &f.places[i]
			p.firstPlayer, p.players = runs[p.districts].first, runs[p.districts].count
		}
	}
}

// laySites gives the field a site for each set of pools, with or without players.
func (g *game) laySites(f *field) {
	districts := []string{""}
	if f.task.PerDistrict {
		districts = g.revision.Districts[f.task.ID]
	}
	for range districts {
		f.sites = append(f.sites, &site{field: f, stocks: make([]rules.Stock, len(f.task.Drops))})
	}
	for i := range f.places {
		p := &f.places[i]
		district, _ := g.revision.DistrictFor(f.task, p.districts)
		index, _ := slices.BinarySearch(districts, district)
		p.site = f.sites[min(index, len(f.sites)-1)]
		p.site.districts = p.districts
		p.site.settled += p.players
		p.site.away = slices.Grow(p.site.away, p.players)
		for player := range p.players {
			p.site.away = append(p.site.away, visitor{player: int32(p.firstPlayer + player), points: int32(min(p.points, int64(g.options.Points)))})
		}
	}
}

// shareDraws splits a player's draws among the open tasks, by their points in the district.
func (g *game) shareDraws() {
	points, _ := g.pointsOf(func(f *field) bool { return f.open })
	for _, f := range g.fields {
		for _, s := range f.sites {
			s.share = 0
		}
		for _, p := range f.places {
			if f.open && p.players > 0 {
				p.site.share += float64(p.points) / float64(points[p.districts]) * float64(p.players) / float64(p.site.settled)
			}
		}
	}
}
