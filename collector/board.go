package collector

import (
	"slices"
	"sync"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/geo"
)

// Board is the state of all tasks under one snapshot. It is valid until a round
// opens or closes or a prize expires, and is safe for concurrent use.
type Board struct {
	layout      *Layout
	snapshot    *snapshot
	from, until time.Time
	tasks       []taskState              // by number
	liveness    []liveness               // likewise
	liveSets    map[string]func() []bool // by campaign, and under "" for all

	answers sync.Map // district id → func() Answer
	list    func() Answer
}

// taskState is one task at the board's time.
type taskState struct {
	placedTask
	counters Counters
	round    config.Round
	open     bool         // and not paused
	next     config.Round // zero if none is to come
	ended    bool
}

// liveness says where a task is live, so that most searches need not look at its pools.
type liveness uint8

const (
	nowhere liveness = iota
	everywhere
	byDistrict
)

func newBoard(layout *Layout, counts *snapshot, now time.Time) *Board {
	b := &Board{layout: layout, snapshot: counts, from: now, until: now.Add(time.Minute), tasks: make([]taskState, len(layout.tasks))}
	b.list = sync.OnceValue(b.encodeList)
	for i, task := range layout.tasks {
		campaign := task.revision.Campaign
		s := taskState{placedTask: task, counters: counts.campaigns[campaign.ID]}
		if round, open := campaign.OpenRound(task.Task, now); open {
			s.round, s.open = round, !b.Paused(campaign.ID, task.ID)
			b.endBy(round.End)
		}
		if next, coming := campaign.NextRound(task.Task, now); coming {
			s.next = next
			b.endBy(next.Start)
		}
		for _, drop := range task.Drops {
			if prize, _ := campaign.Prize(drop.Prize); prize.Expires.After(now) {
				b.endBy(prize.Expires)
			}
		}
		s.ended = s.round.End.IsZero() && s.next.End.IsZero()
		b.tasks[i] = s
		b.liveness = append(b.liveness, b.livenessOf(&b.tasks[i]))
	}
	b.liveSets = map[string]func() []bool{"": sync.OnceValue(func() []bool { return b.findLiveSets("") })}
	for _, revision := range layout.catalog.All() {
		b.liveSets[revision.Campaign.ID] = sync.OnceValue(func() []bool { return b.findLiveSets(revision.Campaign.ID) })
	}
	return b
}

func (b *Board) livenessOf(task *taskState) liveness {
	switch {
	case task.open && (task.PerDistrict || len(task.Districts) > 0):
		return byDistrict
	case task.open && b.hasStock(task, ""):
		return everywhere
	}
	return nowhere
}

func (b *Board) endBy(edge time.Time) {
	if edge.Before(b.until) {
		b.until = edge
	}
}

func (b *Board) validAt(now time.Time) bool { return !now.Before(b.from) && now.Before(b.until) }

// Paused reports whether a task or its campaign is paused. With a task of "", only the campaign counts.
func (b *Board) Paused(campaign, task string) bool {
	paused := b.snapshot.campaigns[campaign].Paused
	return paused[""] || paused[task]
}

// LiveSets marks the sets that may have a live task, indexed by their numbers in
// the layout's places. The slice ends with the last such set, is never nil, and
// must not be changed. If campaign is not "", only its tasks count.
func (b *Board) LiveSets(campaign string) []bool {
	if find, known := b.liveSets[campaign]; known {
		return find()
	}
	return []bool{}
}

func (b *Board) findLiveSets(campaign string) []bool {
	live, end := make([]bool, len(b.layout.bySet)), 0
	for set, numbers := range b.layout.bySet {
		for _, number := range numbers {
			if b.isOf(number, campaign) && b.liveAnywhere(number) {
				live[set], end = true, set+1
			}
		}
	}
	return live[:end]
}

func (b *Board) liveAnywhere(number int32) bool {
	task := &b.tasks[number]
	if b.liveness[number] != byDistrict {
		return b.liveness[number] == everywhere
	}
	districts := task.Districts
	if task.PerDistrict {
		districts = task.revision.Districts[task.ID]
	}
	return slices.ContainsFunc(districts, func(id string) bool { return b.hasStock(task, geo.DistrictChain(id)) })
}

func (b *Board) isOf(number int32, campaign string) bool {
	own, _ := b.layout.Task(number)
	return campaign == "" || campaign == own
}

// AppendLive is [Board.AppendLiveIn] for points that lie in one district alone.
func (b *Board) AppendLive(numbers []int32, set int, district, campaign string) []int32 {
	return b.AppendLiveIn(numbers, set, geo.DistrictChain(district), campaign)
}

// AppendLiveIn appends the numbers of the tasks that are live at those of a
// set's points that lie in these districts. The set is given by its number in
// the layout's places. If campaign is not "", only its tasks count.
func (b *Board) AppendLiveIn(numbers []int32, set int, districts geo.DistrictChain, campaign string) []int32 {
	if set >= len(b.layout.bySet) {
		return numbers
	}
	for _, number := range b.layout.bySet[set] {
		if !b.isOf(number, campaign) {
			continue
		}
		if live := b.liveness[number]; live == everywhere || live == byDistrict && b.hasStock(&b.tasks[number], districts) {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

func (b *Board) hasStock(task *taskState, districts geo.DistrictChain) bool {
	district, live := task.revision.DistrictFor(task.Task, districts)
	if !live {
		return false
	}
	for i := range task.Drops {
		if b.remaining(task, &task.Drops[i], district) > 0 {
			return true
		}
	}
	return false
}

// remaining returns how many of a drop can still be won from some districts' pools in this round.
func (b *Board) remaining(task *taskState, drop *config.Drop, districts ...string) (left int64) {
	prize, _ := task.revision.Campaign.Prize(drop.Prize)
	if !task.open || !prize.Expires.IsZero() && !b.from.Before(prize.Expires) {
		return 0
	}
	for _, district := range districts {
		left += max(0, drop.Stock-task.counters.Issued[task.Pool(drop.Prize, task.round, district)])
	}
	if prize.ImportedCodes {
		left = min(left, task.counters.CodesLeft[prize.ID])
	}
	return max(0, left)
}
