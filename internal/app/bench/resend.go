package bench

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"time"
)

const (
	// maxDoubts is shared out among the connections.
	maxDoubts = 1 << 16
	// patience is as long as a key can stay in_progress.
	patience                       = 30 * time.Second
	minResendPause, maxResendPause = time.Second, 5 * time.Second
)

// doubt is a draw whose outcome is unknown. It waits without holding its connection.
type doubt struct {
	request                  []byte
	due, firstSent, resendAt time.Time
}

// doubt has a draw sent again, byte for byte, or gives it up.
func (w *worker) doubt(a *attempt, request []byte, firstSent time.Time, r response) {
	if len(w.doubts) >= maxDoubts/w.options.Connections || time.Since(firstSent) > patience {
		a.givenUp = true
		return
	}
	seconds, _ := strconv.ParseInt(r.header.Get("Retry-After"), 10, 16) // without one, the shortest pause
	pause := min(max(time.Duration(seconds)*time.Second, minResendPause), maxResendPause)
	a.pending, w.doubts = true, append(w.doubts, doubt{slices.Clone(request), a.due, firstSent, time.Now().Add(pause)})
}

// resendDue sends the draws whose turn comes by a moment. It stops waiting when ctx ends.
func (w *worker) resendDue(ctx, sockets context.Context, by time.Time) {
	for len(w.doubts) > 0 && !w.doubts[0].resendAt.After(by) && w.sleepUntil(ctx, w.doubts[0].resendAt) && sockets.Err() == nil {
		d := w.doubts[0]
		w.doubts = w.doubts[1:]
		a := attempt{kind: Draw, due: d.due, sent: time.Now(), resent: true}
		// A 429 says nothing of what the first request did.
		if r := w.send(sockets, &a, d.request); a.outcome.unknown() || r.status == http.StatusTooManyRequests {
			w.doubt(&a, d.request, d.firstSent, r)
		}
		w.tally.count(&a)
	}
}

// settleDoubts goes on resending after the run's end, until its sockets are closed.
func (w *worker) settleDoubts(sockets context.Context) {
	for len(w.doubts) > 0 && sockets.Err() == nil {
		w.resendDue(sockets, sockets, w.doubts[0].resendAt)
	}
	for _, d := range w.doubts {
		w.tally.abandon(time.Since(d.due))
	}
}
