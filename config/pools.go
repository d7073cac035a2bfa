package config

import (
	"maps"
	"slices"

	"github.com/redrain/redrain/config/internal/document"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/spelling"
)

// This file says which pools a revision has, and how large they are. An area is
// what has pools of its own: a district, a POI, or "" for all of a task.

// MaxPlaces is how many POIs of one task may have pools of their own.
const MaxPlaces = 100_000

const maxWeight = 1_000_000

// Pool names the stock of one drop within its campaign. Round is 0 unless the task is per round.
type Pool struct {
	Round int64  `db:"round,key"`
	Task  string `db:"task,key"`
	// District is the area. With pools per POI it is the POI's id.
	District string `db:"district,key"`
	Prize    string `db:"prize,key"`
}

// Pool returns the pool from which a prize is drawn in a round and an area.
func (t *Task) Pool(prize string, round Round, area string) Pool {
	pool := Pool{Task: t.ID, Prize: prize}
	if t.PerRound {
		pool.Round = round.Key
	}
	if t.PerDistrict || t.PerPOI {
		pool.District = area
	}
	return pool
}

// Lists reports whether a point in these districts lies in one that the task
// lists. That holds for every point if it lists none.
func (t *Task) Lists(districts geo.DistrictChain) bool {
	_, found := smallestListed(districts, t.Districts)
	return found || len(t.Districts) == 0
}

// Covers reports whether all of the task's points in a district are live.
// The district of a point that has none is "".
func (r *Revision) Covers(task *Task, district string) bool {
	_, live := r.DistrictFor(task, geo.DistrictChain(district))
	return live
}

// DistrictFor reports whether the task is live on a point in these districts,
// and returns the smallest of them that the task lists or has pools for. With
// pools per district, the point draws from that district's. A task that takes
// its whole set is live everywhere, and its district is "".
func (r *Revision) DistrictFor(task *Task, districts geo.DistrictChain) (district string, live bool) {
	listed := task.Districts
	if task.PerDistrict {
		listed = r.Districts[task.ID]
	} else if len(listed) == 0 {
		return "", true
	}
	return smallestListed(districts, listed)
}

// AreaFor reports whether the task is live at a POI, and returns the area whose pools it draws from.
func (r *Revision) AreaFor(task *Task, poi string, districts geo.DistrictChain) (area string, live bool) {
	switch area, live = r.DistrictFor(task, districts); {
	case task.PerPOI:
		_, fixed := slices.BinarySearch(r.Places[task.ID], poi)
		return poi, live && fixed
	case task.PerDistrict:
		return area, live
	}
	return "", live
}

// smallestListed needs listed to be sorted.
func smallestListed(districts geo.DistrictChain, listed []string) (district string, found bool) {
	for id := range districts.All() {
		if _, found := slices.BinarySearch(listed, id); found {
			return id, true
		}
	}
	return "", false
}

var wholeTask = []string{""}

// Areas lists, sorted, those that have pools of the task. Callers must not change the slice.
func (r *Revision) Areas(task *Task) []string {
	switch {
	case task.PerDistrict:
		return r.Districts[task.ID]
	case task.PerPOI:
		return r.Places[task.ID]
	}
	return wholeTask
}

// Weight returns the number by which an area's stock and budget are multiplied.
func (r *Revision) Weight(task *Task, area string) int64 {
	if task.WeighByPoints {
		return r.Points[task.ID][area]
	}
	if weight, named := task.Weights[area]; named {
		return weight
	}
	return 1
}

// DropIn returns a drop with the stock and the budget of one area's pool.
func (r *Revision) DropIn(task *Task, drop *Drop, area string) Drop {
	weighted, weight := *drop, r.Weight(task, area)
	weighted.Stock, weighted.BudgetMinor = drop.Stock*weight, drop.BudgetMinor*weight
	return weighted
}

// Pools returns how many pools each drop of the task has.
func (r *Revision) Pools(task *Task) int64 {
	return int64(len(r.Areas(task))) * r.Campaign.poolRounds(task)
}

// Shares returns how many times its stock and budget each drop of the task has, over all pools.
func (r *Revision) Shares(task *Task) (shares int64) {
	if !task.WeighByPoints && len(task.Weights) == 0 {
		return r.Pools(task)
	}
	for _, area := range r.Areas(task) {
		shares += r.Weight(task, area)
	}
	return shares * r.Campaign.poolRounds(task)
}

func (r *Revision) size(task *Task) (pools, shares int64) { return r.Pools(task), r.Shares(task) }

func (c *Campaign) poolRounds(task *Task) int64 {
	if task.PerRound {
		return int64(len(c.scheduleOf(task)))
	}
	return 1
}

// HasPool reports whether a pool, perhaps of an earlier revision, exists in this one.
func (r *Revision) HasPool(pool Pool) bool {
	task, ok := r.Campaign.Task(pool.Task)
	if !ok {
		return false
	}
	_, fixed := slices.BinarySearch(r.Areas(task), pool.District)
	if _, ok := task.Drop(pool.Prize); !ok || (task.PerDistrict || task.PerPOI) && !fixed {
		return false
	}
	return pool.Round == 0 || r.Campaign.HasRound(task, pool.Round)
}

// weights binds the word points, or a map from areas to whole numbers.
func (t *Task) weights() binding {
	return binding{
		typ: typeMap,
		read: func(v value) {
			if t.WeighByPoints = v.filled() && v.node.Kind == document.Scalar && spelling.Fold(v.node.Text) == "points"; t.WeighByPoints {
				return
			}
			for area, weight := range v.fields(`points, or {"310115": 5}`) {
				if t.Weights == nil {
					t.Weights = map[string]int64{}
				}
				t.Weights[area] = readOr(weight, countBetween(0, maxWeight).parse, 1)
			}
		},
		print: func() string {
			if t.WeighByPoints {
				return "points"
			}
			return flow("{}", slices.Sorted(maps.Keys(t.Weights)), func(area string) string { return document.Quote(area) + ": " + formatCount(t.Weights[area]) })
		},
	}
}

func (t *Task) checkPer(o object) {
	if t.PerDistrict && t.PerPOI {
		o.get("per").refuse("campaign:per_both", "has both district and poi, and a pool can belong to only one of them; remove one")
	}
}

func (t *Task) checkWeights(o object) {
	switch v := o.get("weights"); {
	case !o.accepted("per") || !o.has("weights"):
	case t.WeighByPoints && !t.PerDistrict:
		v.refuse("campaign:points_without_districts", "points counts each district's points, so it needs per: [district]; add that, or give each place a number")
	case !t.PerDistrict && !t.PerPOI:
		v.refuse("campaign:weights_without_areas", "needs pools for each district or each place; add district or poi to per, or remove it")
	}
}

// AreaKind says what has pools of its own, as the key per names it: "district", "poi", or "" for neither.
func (t *Task) AreaKind() string {
	switch {
	case t.PerDistrict:
		return "district"
	case t.PerPOI:
		return "poi"
	}
	return ""
}
