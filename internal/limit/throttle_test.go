package limit

import (
	"testing"
	"time"
)

func TestAThrottleLetsOneLineThroughInEachInterval(t *testing.T) {
	start := time.Date(2027, 2, 1, 0, 0, 0, 0, time.UTC)
	for interval, throttle := range map[time.Duration]*Throttle{time.Second: {}, time.Minute: {Interval: time.Minute}} {
		for _, step := range []struct {
			at  time.Duration
			due bool
		}{{0, true}, {0, false}, {interval - 1, false}, {interval, true}, {interval + 1, false}, {-time.Hour, true}} {
			if got := throttle.Due(start.Add(step.at)); got != step.due {
				t.Errorf("every %s, at %s: got %t", interval, step.at, got)
			}
		}
	}
}
