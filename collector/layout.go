package collector

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/poi"
)

// places is what a layout needs to know of the POIs. A *poi.Index has it.
type places interface {
	SetNumber(set string) (int, bool)
	DistrictsOf(set string) []string
	DistrictName(id string) (string, bool)
}

// nestedPlaces also know the larger districts around each point. A *poi.Index does.
type nestedPlaces interface {
	ChainsOf(set string) []geo.DistrictChain
}

// outlinedPlaces also know where districts lie. A *poi.Index does.
type outlinedPlaces interface {
	Boundaries() map[string]poi.Boundary
	FirstIn(set string, districts geo.DistrictChain) (geo.Point, bool)
}

func chainsOf(p places, set string) (chains []geo.DistrictChain) {
	if nested, ok := p.(nestedPlaces); ok {
		return nested.ChainsOf(set)
	}
	for _, id := range p.DistrictsOf(set) {
		chains = append(chains, geo.DistrictChain(id))
	}
	return chains
}

// Layout says which tasks lie on which sets and in which districts, in one
// generation. It holds no mapped bytes, so it may outlive a lease.
type Layout struct {
	catalog *config.Catalog
	// campaigns numbers those of the catalog from 1, and has "" for all.
	campaigns map[string]int
	// leftOut holds the groups that other campaigns name, each with the first time at which one of those is announced.
	leftOut map[string]time.Time
	// A task's number is its index here.
	tasks       []placedTask
	ids         packedIDs
	numbers     map[taskID]int32
	bySet       [][]int32 // by the set's number
	districts   map[string]*district
	districtIDs []string // sorted
	boundaries  map[string]poi.Boundary
	// regions are the districts and all around them, each with every pool inside it.
	regions func() map[string]*district

	placeCounts atomic.Pointer[placeCounts]
	board       atomic.Pointer[Board]
}

type placedTask struct {
	revision *config.Revision
	*config.Task
	set    string              // on which it lies in this generation, or "" for none
	chains []geo.DistrictChain // those of the set
	places *taskPlaces         // nil without pools for each place
	// subset holds the places that tiles treat one by one: those with pools, or else the paused ones. Later layouts take it over.
	subset *atomic.Pointer[poi.Subset]
}

type taskID struct{ campaign, task string }

// packedIDs holds each task's campaign and id in one string, so that thousands fit the processor's cache.
type packedIDs struct {
	text   string
	bounds []uint32
}

func packIDs(tasks []placedTask) packedIDs {
	var text strings.Builder
	bounds := []uint32{0}
	for _, task := range tasks {
		for _, id := range []string{task.revision.Campaign.ID, task.ID} {
			text.WriteString(id)
			bounds = append(bounds, uint32(text.Len()))
		}
	}
	return packedIDs{text.String(), bounds}
}

type district struct {
	name  string
	tasks []districtTask // by number
}

// districtTask is a task that is live on some points of a district.
type districtTask struct {
	number int32
	// pools names the districts whose pools those points draw from: the district
	// itself, or larger ones. It is "" alone for a task without pools per district.
	pools []string
	// chains take the place of pools for a task with pools for each place. See [taskPlaces].
	chains []int
	// shared says that the same stock is counted in another district, whose own it is.
	shared bool
	// point is one of the set's, in a district that has no boundary.
	point *geo.Point
}

// NewLayout joins a catalog's tasks to the places, which a *poi.Index gives.
// A task whose new set is still being built stays on the one that it has in
// previous, which may be nil.
func NewLayout(catalog *config.Catalog, places places, previous *Layout) *Layout {
	l := &Layout{catalog: catalog, numbers: map[taskID]int32{}, districts: map[string]*district{}}
	l.regions = sync.OnceValue(l.findRegions)
	if outlined, ok := places.(outlinedPlaces); ok {
		l.boundaries = outlined.Boundaries()
	}
	l.campaigns = map[string]int{"": 0}
	for _, revision := range catalog.All() {
		l.campaigns[revision.Campaign.ID] = len(l.campaigns)
		for i := range revision.Campaign.Tasks {
			task := placedTask{revision: revision, Task: &revision.Campaign.Tasks[i]}
			if _, built := places.SetNumber(task.Set); built {
				task.set = task.Set
			} else if previous != nil && task.Claim.HasPoints() {
				task.set = previous.Set(revision.Campaign.ID, task.ID)
			}
			before := previous.counterpartOf(task)
			task.chains, task.subset = chainsOf(places, task.set), before.subset
			if task.PerPOI {
				task.places = findPlaces(task, places, before.places)
			}
			l.add(task, places)
		}
	}
	l.ids = packIDs(l.tasks)
	l.districtIDs = slices.Sorted(maps.Keys(l.districts))
	if previous == nil {
		l.countPlaces(&snapshot{})
	} else {
		l.countPlaces(previous.placeCounts.Load().snapshot)
	}
	return l
}

// counterpartOf returns what a task of the next layout can take over. The layout may be nil.
func (l *Layout) counterpartOf(task placedTask) placedTask {
	if l != nil {
		if number, ok := l.numbers[taskID{task.revision.Campaign.ID, task.ID}]; ok {
			return l.tasks[number]
		}
	}
	return placedTask{subset: new(atomic.Pointer[poi.Subset])}
}

func (l *Layout) add(task placedTask, places places) {
	number, id := int32(len(l.tasks)), taskID{task.revision.Campaign.ID, task.ID}
	l.tasks, l.numbers[id] = append(l.tasks, task), number
	if i, built := places.SetNumber(task.set); built {
		l.bySet = append(l.bySet, make([][]int32, max(0, i+1-len(l.bySet)))...)
		l.bySet[i] = append(l.bySet[i], number)
	}
	if task.PerPOI {
		l.addPlaces(number, task, places)
	} else if task.Claim.HasPoints() {
		l.addPools(number, task, places)
	}
}

// addPlaces puts a task in the districts that it lists and in the smallest around
// each place. Each of them sums all the places that it holds.
func (l *Layout) addPlaces(number int32, task placedTask, places places) {
	shown := map[string]bool{}
	for _, id := range task.Districts {
		shown[id] = true
	}
	for _, chain := range task.places.chains {
		shown[chain.Smallest()] = true
	}
	for i, chain := range task.places.chains {
		for id := range chain.All() {
			if shown[id] {
				here := l.taskIn(id, number, places)
				here.chains, here.shared = append(here.chains, i), here.shared || id != chain.Smallest()
			}
		}
	}
}

func (l *Layout) addPools(number int32, task placedTask, places places) {
	add := func(id, pool string) {
		if here := l.taskIn(id, number, places); !slices.Contains(here.pools, pool) {
			here.pools, here.shared = append(here.pools, pool), here.shared || pool != id
		}
	}
	for _, chain := range task.chains {
		listed, live := task.revision.DistrictFor(task.Task, chain)
		if !live {
			continue
		}
		pool := task.Pool("", config.Round{}, listed).District
		add(chain.Smallest(), pool)
		if listed != "" { // a listed district keeps its answer when finer ones are imported
			add(listed, pool)
		}
	}
}

// taskIn returns a district's entry for the task that is being added.
func (l *Layout) taskIn(id string, number int32, places places) *districtTask {
	if l.districts[id] == nil {
		name, _ := places.DistrictName(id)
		l.districts[id] = &district{name: name}
	}
	here := l.districts[id].entry(number)
	if outlined, ok := places.(outlinedPlaces); ok && here.point == nil && l.boundaries[id].Spot == nil {
		if point, found := outlined.FirstIn(l.tasks[number].set, geo.DistrictChain(id)); found {
			here.point = &point
		}
	}
	return here
}

// entry returns that of a task. Tasks must come in the order of their numbers.
func (d *district) entry(number int32) *districtTask {
	if len(d.tasks) == 0 || d.tasks[len(d.tasks)-1].number != number {
		d.tasks = append(d.tasks, districtTask{number: number})
	}
	return &d.tasks[len(d.tasks)-1]
}

// Task returns the ids of the task with a number.
func (l *Layout) Task(number int32) (campaign, task string) {
	bounds := l.ids.bounds[2*number:]
	return l.ids.text[bounds[0]:bounds[1]], l.ids.text[bounds[1]:bounds[2]]
}

// Set returns the set on which a task lies in this generation, or "" for none.
func (l *Layout) Set(campaign, task string) string {
	if number, ok := l.numbers[taskID{campaign, task}]; ok {
		return l.tasks[number].set
	}
	return ""
}
