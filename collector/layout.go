package collector

import (
	"maps"
	"slices"
	"sync/atomic"

	"github.com/redrain/redrain/config"
)

// places is what a layout needs to know of the POIs. A *poi.Index has it.
type places interface {
	DistrictsOf(set string) []string
	DistrictName(id string) (string, bool)
}

// Layout says which tasks lie on which sets and in which districts, in one
// generation. It holds no mapped bytes, so it may outlive a lease.
type Layout struct {
	catalog *config.Catalog
	// A task's number is its index here.
	tasks       []placedTask
	bySet       map[string][]int32
	districts   map[string]*district
	districtIDs []string // sorted

	board atomic.Pointer[Board]
}

type placedTask struct {
	revision *config.Revision
	*config.Task
}

type district struct {
	name  string
	tasks []int32
}

// NewLayout joins a catalog's tasks to the places.
func NewLayout(catalog *config.Catalog, places places) *Layout {
	l := &Layout{catalog: catalog, bySet: map[string][]int32{}, districts: map[string]*district{}}
	for _, revision := range catalog.All() {
		for i := range revision.Campaign.Tasks {
			l.add(placedTask{revision, &revision.Campaign.Tasks[i]}, places)
		}
	}
	l.districtIDs = slices.Sorted(maps.Keys(l.districts))
	return l
}

func (l *Layout) add(task placedTask, places places) {
	number := int32(len(l.tasks))
	l.tasks = append(l.tasks, task)
	l.bySet[task.Set] = append(l.bySet[task.Set], number)
	for _, id := range places.DistrictsOf(task.Set) {
		if !task.revision.Covers(task.Task, id) {
			continue
		}
		if l.districts[id] == nil {
			name, _ := places.DistrictName(id)
			l.districts[id] = &district{name: name}
		}
		l.districts[id].tasks = append(l.districts[id].tasks, number)
	}
}

// Task returns the ids of the task with a number.
func (l *Layout) Task(number int32) (campaign, task string) {
	t := l.tasks[number]
	return t.revision.Campaign.ID, t.ID
}
