package bench

import (
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestALateGeneratorOwnsUp(t *testing.T) {
	due := time.Now()
	r := &run{Rehearsal: &Rehearsal{Mix: Mix{Nearby: 1}}, tally: newTally(due)}
	r.tally.count(&attempt{due: due, free: due.Add(-time.Second), sent: due.Add(noticeable), outcome: Outcome{Status: 200}})
	if report := r.report(due); report.Queued != 0 || len(report.Warnings) != 1 || !strings.Contains(report.Warnings[0], "generator could not keep up") {
		t.Errorf("got %+v", report)
	}
}

func TestEndlessCodesTakeBoundedMemory(t *testing.T) {
	tally := newTally(time.Now())
	for i := range 1000 {
		tally.count(&attempt{outcome: Outcome{409, strconv.Itoa(i)}})
	}
	if outcomes := tally.kinds[Nearby].outcomes; len(outcomes) != maxOutcomes+1 || outcomes[Outcome{409, "other"}] != 1000-maxOutcomes {
		t.Errorf("got %v", outcomes)
	}
}
