package collector

import (
	"bytes"
	"encoding/json"
	"strconv"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"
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
		if task.ended || b.liveness[here.number] == hidden {
			continue
		}
		count := b.countTask(task, here)
		detail.Tasks, detail.Remaining = append(detail.Tasks, count), detail.Remaining+count.Remaining
		if start := task.next.Start; !start.IsZero() && (detail.NextRound == nil || start.Before(detail.NextRound.Start)) {
			zone := task.revision.Campaign.Zone
			detail.NextRound = &nextRound{count.Campaign, start.In(zone), task.next.End.In(zone)}
		}
	}
	return detail
}

func (b *Board) countTask(task *taskState, here districtTask) taskCount {
	count := taskCount{Campaign: task.revision.Campaign.ID, Task: task.ID, Drops: make([]dropCount, len(task.Drops))}
	for i := range task.Drops {
		var left int64
		for _, pool := range here.pools {
			left += task.unissued(i, pool)
		}
		for _, chain := range here.chains {
			left += task.stock[i].byChain[chain]
		}
		count.Drops[i] = dropCount{task.Drops[i].Prize, min(left, b.mostOf(task, i)), here.shared}
		count.Remaining += count.Drops[i].Remaining
	}
	return count
}

// encode completes an object that lacks its closing brace with stale and as_of.
// The ETag covers all but as_of.
func encode(open []byte, source *snapshot) Answer {
	body := strconv.AppendBool(append(open, `,"stale":`...), source.stale())
	tag := `W/"` + strconv.FormatUint(xxhash.Sum64(body), 16) + `"`
	body = source.asOf.UTC().AppendFormat(append(body, `,"as_of":"`...), time.RFC3339)
	return Answer{append(body, "\"}\n"...), tag}
}

// openObject encodes a struct without its closing brace.
func openObject[T any](value T) []byte { return bytes.TrimSuffix(marshal(value), []byte("}")) }

func marshal[T any](value T) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err) // only text, integers and a campaign's times go in
	}
	return text
}

// open is [openObject] with the tasks written by hand, since every node encodes
// thousands of districts a second. Ids of campaigns, tasks and prizes need no escaping.
func (d districtDetail) open() []byte {
	const usualTaskBytes, restBytes = 200, 256
	b := make([]byte, 0, len(d.Tasks)*usualTaskBytes+restBytes)
	b = append(append(b, openObject(d.districtSummary)...), `,"tasks":[`...)
	for i, task := range d.Tasks {
		b = append(append(separate(b, i), `{"campaign":"`...), task.Campaign...)
		b = append(append(b, `","task":"`...), task.Task...)
		b = strconv.AppendInt(append(b, `","remaining":`...), task.Remaining, 10)
		b = append(b, `,"drops":[`...)
		for j, drop := range task.Drops {
			b = append(append(separate(b, j), `{"prize":"`...), drop.Prize...)
			b = strconv.AppendInt(append(b, `","remaining":`...), drop.Remaining, 10)
			if drop.Shared {
				b = append(b, `,"shared":true`...)
			}
			b = append(b, '}')
		}
		b = append(b, "]}"...)
	}
	return append(append(b, `],"next_round":`...), marshal(d.NextRound)...)
}

func separate(b []byte, index int) []byte {
	if index > 0 {
		return append(b, ',')
	}
	return b
}
