package collector

import (
	"bytes"
	"encoding/json"
	"strconv"
	"time"

	"github.com/cespare/xxhash/v2"
)

// Answer is an encoded JSON object.
type Answer struct {
	Body []byte
	// ETag is weak: it ignores as_of, and so stays while the counts do.
	ETag string
	// Gzipped is nil unless the answer may be compressed. It returns nil for a short body.
	Gzipped func() []byte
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

type districtQuery struct{ id, campaign string }

// District returns what is left in a district, which must exist.
func (b *Board) District(id, name string) Answer { return b.DistrictOf("", id, name) }

// DistrictOf is [Board.District] with only one campaign's tasks, unless that is "".
func (b *Board) DistrictOf(campaign, id, name string) Answer {
	campaign = b.knownCampaign(campaign)
	return b.answers.get(districtQuery{id, campaign}, func() Answer {
		return encode(b.countIn(b.layout.districts[id], id, name, campaign).open(), b.snapshot.freshnessOf(campaign))
	})
}

// counts reports whether a task belongs in the answers about districts.
func (b *Board) counts(number int32, campaign string) bool {
	return !b.tasks[number].ended && b.liveness[number] != hidden && b.isOf(number, campaign)
}

// countIn takes nil for a district without tasks.
func (b *Board) countIn(district *district, id, name, campaign string) districtDetail {
	detail := districtDetail{districtSummary: districtSummary{ID: id, Name: name}, Tasks: []taskCount{}}
	if district == nil {
		return detail
	}
	detail.Tasks = make([]taskCount, 0, len(district.tasks))
	for _, here := range district.tasks {
		if !b.counts(here.number, campaign) {
			continue
		}
		task := &b.tasks[here.number]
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
func encode(open []byte, source freshness) Answer {
	body := strconv.AppendBool(append(open, `,"stale":`...), source.stale)
	tag := `W/"` + strconv.FormatUint(xxhash.Sum64(body), 16) + `"`
	body = source.asOf.UTC().AppendFormat(append(body, `,"as_of":"`...), time.RFC3339)
	return Answer{Body: append(body, "\"}\n"...), ETag: tag}
}

// openObject encodes a struct without its closing brace.
func openObject[T any](value T) []byte { return bytes.TrimSuffix(marshal(value), []byte("}")) }

func marshal[T any](value T) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err) // only text, finite numbers and a campaign's times go in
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
