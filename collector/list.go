package collector

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/gzipbody"
)

// ListQuery chooses a list of districts. The zero value is that of [Board.Districts].
type ListQuery struct {
	// Campaign, unless it is "", keeps only that campaign's districts and stock.
	Campaign string
	Datum    geo.Datum
	// Parents adds every boundary around those districts. Each entry then
	// counts all that can be won inside it, with each pool once.
	Parents bool
}

type listedDistrict struct {
	districtSummary
	*location // nil if the places do not know where districts lie
}

type location struct {
	Lat    float64 `json:"lat"`
	Lng    float64 `json:"lng"`
	Parent *string `json:"parent"`
}

// Districts returns what is left in each district that has a task.
func (b *Board) Districts() Answer { return b.List(ListQuery{}) }

// List is [Board.Districts] with choices.
func (b *Board) List(q ListQuery) Answer {
	q.Campaign = b.knownCampaign(q.Campaign)
	return b.lists.get(q, func() Answer {
		answer := encode(openObject(struct {
			Districts []listedDistrict `json:"districts"`
		}{b.list(q)}), b.snapshot.freshnessOf(q.Campaign))
		answer.Gzipped = sync.OnceValue(func() []byte { return gzipbody.Compress(answer.Body) })
		return answer
	})
}

func (b *Board) list(q ListQuery) []listedDistrict {
	l := b.layout
	// The value is a point in a district that has no boundary.
	listed := map[string]*geo.Point{}
	for _, id := range l.districtIDs {
		tasks := l.districts[id].tasks
		first := slices.IndexFunc(tasks, func(here districtTask) bool { return b.counts(here.number, q.Campaign) })
		if first < 0 {
			continue
		}
		listed[id] = tasks[first].point
		for parent := l.boundaries[id].Parent; q.Parents && parent != ""; parent = l.boundaries[parent].Parent {
			listed[parent] = nil
		}
	}
	districts := l.districts
	if q.Parents {
		districts = l.regions()
	}
	list := make([]listedDistrict, 0, len(listed))
	for _, id := range slices.Sorted(maps.Keys(listed)) {
		district, boundary := districts[id], l.boundaries[id]
		entry := listedDistrict{districtSummary: b.countIn(district, id, district.name, q.Campaign).districtSummary}
		if spot := cmp.Or(boundary.Spot, listed[id]); spot != nil {
			at := q.Datum.FromWGS84(*spot)
			entry.location = &location{Lat: roundDegrees(at.Lat), Lng: roundDegrees(at.Lng)}
			if boundary.Parent != "" {
				entry.Parent = &boundary.Parent
			}
		}
		list = append(list, entry)
	}
	return list
}

func roundDegrees(degrees float64) float64 { return math.Round(degrees*1e7) / 1e7 }

// findRegions gives each district all the pools that any point in it draws from.
func (l *Layout) findRegions() map[string]*district {
	regions := map[string]*district{}
	taskIn := func(id string, number int) *districtTask {
		if regions[id] == nil {
			regions[id] = &district{name: cmp.Or(l.boundaries[id].Name, id)}
			if own := l.districts[id]; own != nil {
				regions[id].name = own.name
			}
		}
		return regions[id].entry(int32(number))
	}
	for number, task := range l.tasks {
		if task.PerPOI {
			for i, chain := range task.places.chains {
				for _, id := range l.around(chain) {
					here := taskIn(id, number)
					here.chains = append(here.chains, i)
				}
			}
			continue
		}
		counted := map[[2]string]bool{}
		for _, chain := range task.chains {
			listed, live := task.revision.DistrictFor(task.Task, chain)
			pool := task.Pool("", config.Round{}, listed).District
			for _, id := range l.around(chain) {
				if live && !counted[[2]string{id, pool}] {
					here := taskIn(id, number)
					here.pools, counted[[2]string{id, pool}] = append(here.pools, pool), true
				}
			}
		}
	}
	return regions
}

// around returns a chain's districts and all their parents. Where two borders
// disagree, a point can lie in a district and just outside its parent.
func (l *Layout) around(chain geo.DistrictChain) (ids []string) {
	for id := range chain.All() {
		for ; id != "" && !slices.Contains(ids, id); id = l.boundaries[id].Parent {
			ids = append(ids, id)
		}
	}
	return ids
}
