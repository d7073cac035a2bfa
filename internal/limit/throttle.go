package limit

import (
	"cmp"
	"sync/atomic"
	"time"
)

// Throttle keeps an outage from logging a line for each of a million requests.
type Throttle struct {
	// Interval is the least time between two lines; a second if zero.
	Interval time.Duration
	last     atomic.Int64
}

// Due reports whether a line may be logged now. A clock that has stepped back does not silence the log.
func (t *Throttle) Due(now time.Time) bool {
	last := t.last.Load()
	return now.Sub(time.Unix(0, last)).Abs() >= cmp.Or(t.Interval, time.Second) && t.last.CompareAndSwap(last, now.UnixNano())
}
