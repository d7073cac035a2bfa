package collector

import (
	"encoding/json"
	"strconv"
	"time"

	"github.com/cespare/xxhash/v2"
)

// encode ends an object that lacks its closing brace with stale and as_of, and tags it between the two.
func encode(open []byte, source *snapshot) Answer {
	body := strconv.AppendBool(append(open, `,"stale":`...), source.stale())
	tag := `W/"` + strconv.FormatUint(xxhash.Sum64(body), 16) + `"`
	body = source.asOf.UTC().AppendFormat(append(body, `,"as_of":"`...), time.RFC3339)
	return Answer{append(body, "\"}\n"...), tag}
}

// openObject encodes a struct but for its closing brace.
func openObject[T any](value T) []byte {
	text := marshal(value)
	return text[:len(text)-1]
}

func marshal[T any](value T) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err) // only text, integers and a campaign's times go in
	}
	return text
}

// open is [openObject], with the tasks written by hand, since every node encodes
// thousands of districts a second. The ids of campaigns, tasks and prizes have nothing to escape.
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
