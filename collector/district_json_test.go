package collector

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"
)

func TestADistrictIsEncodedAsEncodingJSONWould(t *testing.T) {
	id := rapid.StringMatching(`[A-Za-z0-9_-]{1,8}`)
	drop := rapid.Custom(func(t *rapid.T) dropCount {
		return dropCount{id.Draw(t, "prize"), rapid.Int64().Draw(t, "left"), rapid.Bool().Draw(t, "shared")}
	})
	task := rapid.Custom(func(t *rapid.T) taskCount {
		return taskCount{id.Draw(t, "campaign"), id.Draw(t, "task"), rapid.Int64().Draw(t, "left"), rapid.SliceOfN(drop, 1, 3).Draw(t, "drops")}
	})
	rapid.Check(t, func(t *rapid.T) {
		detail := districtDetail{
			districtSummary{rapid.String().Draw(t, "id"), rapid.String().Draw(t, "name"), rapid.Int64().Draw(t, "left")},
			append([]taskCount{}, rapid.SliceOfN(task, 0, 3).Draw(t, "tasks")...),
			rapid.SampledFrom([]*nextRound{nil, {"spring", at(1), at(2)}}).Draw(t, "next"),
		}
		if got, want := detail.open(), openObject(detail); !bytes.Equal(got, want) {
			t.Fatalf("got  %s\nwant %s", got, want)
		}
	})
}
