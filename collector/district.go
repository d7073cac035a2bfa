package collector

import (
	"sync"
	"time"
)

// Answer is an encoded JSON object.
type Answer struct {
	Body []byte
	// ETag is weak: it ignores as_of, and so stays while the counts do.
	ETag string
}

type districtSummary struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Remaining int64  `json:"remaining"`
}

type districtDetail struct {
	districtSummary
	Tasks     []taskCount `json:"tasks"`
	NextRound *nextRound  `json:"next_round"`
}

type taskCount struct {
	Campaign  string      `json:"campaign"`
	Task      string      `json:"task"`
	Remaining int64       `json:"remaining"`
	Drops     []dropCount `json:"drops"`
}

type dropCount struct {
	Prize     string `json:"prize"`
	Remaining int64  `json:"remaining"`
	Shared    bool   `json:"shared,omitempty"`
}

type nextRound struct {
	Campaign string    `json:"campaign"`
	Start    time.Time `json:"start"`
	End      time.Time `json:"end"`
}

// District returns what is left in a district, which must exist.
func (b *Board) District(id, name string) Answer {
	answer, ok := b.answers.Load(id)
	if !ok {
		answer, _ = b.answers.LoadOrStore(id, sync.OnceValue(func() Answer { return encode(b.count(id, name).open(), b.snapshot) }))
	}
	return answer.(func() Answer)()
}

// Districts returns what is left in each district that has a task.
func (b *Board) Districts() Answer { return b.list() }

func (b *Board) encodeList() Answer {
	list := struct {
		Districts []districtSummary `json:"districts"`
	}{[]districtSummary{}}
	for _, id := range b.layout.districtIDs {
		if detail := b.count(id, b.layout.districts[id].name); len(detail.Tasks) > 0 {
			list.Districts = append(list.Districts, detail.districtSummary)
		}
	}
	return encode(openObject(list), b.snapshot)
}

func (b *Board) count(id, name string) districtDetail {
	detail := districtDetail{districtSummary: districtSummary{ID: id, Name: name}, Tasks: []taskCount{}}
	district := b.layout.districts[id]
	if district == nil {
		return detail
	}
	detail.Tasks = make([]taskCount, 0, len(district.tasks))
	for _, here := range district.tasks {
		task := &b.tasks[here.number]
		if task.ended {
			continue
		}
		count := b.countTask(task, id, here.pools)
		detail.Tasks, detail.Remaining = append(detail.Tasks, count), detail.Remaining+count.Remaining
		if start := task.next.Start; !start.IsZero() && (detail.NextRound == nil || start.Before(detail.NextRound.Start)) {
			zone := task.revision.Campaign.Zone
			detail.NextRound = &nextRound{count.Campaign, start.In(zone), task.next.End.In(zone)}
		}
	}
	return detail
}

func (b *Board) countTask(task *standing, district string, pools []string) taskCount {
	count := taskCount{Campaign: task.revision.Campaign.ID, Task: task.ID, Drops: make([]dropCount, len(task.Drops))}
	shared := len(pools) > 1 || pools[0] != district
	for i := range task.Drops {
		drop := &task.Drops[i]
		count.Drops[i] = dropCount{drop.Prize, b.remaining(task, drop, pools...), shared}
		count.Remaining += count.Drops[i].Remaining
	}
	return count
}
