package webhook

import (
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

const longestWait = 24 * time.Hour

// waits follow the first failure, the second, and so on: 76 hours in all.
var waits = [...]time.Duration{
	5 * time.Second, 30 * time.Second, 5 * time.Minute, 30 * time.Minute,
	2 * time.Hour, 5 * time.Hour, 10 * time.Hour, 14 * time.Hour, 20 * time.Hour, longestWait,
}

// outcome is an event before and after one request.
type outcome struct {
	before, after tables.Event
	// gone turns the endpoint off.
	gone bool
}

func judge(event tables.Event, r reply, now time.Time) outcome {
	o := outcome{before: event, after: event, gone: r.status == http.StatusGone}
	o.after.Sends++
	o.after.LastError = r.failure
	switch {
	case r.failure == "":
		o.after.Delivery = tables.Delivered
	case o.gone: // it stays due, for when the endpoint is on again
	case event.Sends >= int64(len(waits)):
		o.after.Delivery = tables.GaveUp
	default:
		wait := waits[event.Sends]
		wait = max(wait+rand.N(wait/5), retryAfter(r.retryAfter, now))
		o.after.DueAt = rules.MillisOf(now.Add(min(wait, longestWait)))
	}
	return o
}

// retryAfter reads either form of the header. Nonsense asks for no wait.
func retryAfter(header string, now time.Time) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 64); err == nil {
		return time.Duration(min(seconds, uint64(longestWait/time.Second))) * time.Second
	}
	if date, err := http.ParseTime(header); err == nil {
		return date.Sub(now)
	}
	return 0
}
