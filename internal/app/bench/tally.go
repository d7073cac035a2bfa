package bench

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"sync"
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"
)

const (
	// maxOutcomes and maxCodeBytes bound the memory for a kind's codes, whatever a server sends.
	maxOutcomes  = 64
	maxCodeBytes = 40
	// noticeable is the delay from which a request counts as late. Timers alone cost up to a millisecond.
	noticeable = 10 * time.Millisecond
)

// attempt is one request on the wire.
type attempt struct {
	kind Kind
	// free is when a connection was ready for it.
	due, free, sent time.Time
	outcome         Outcome
	// A pending draw will be resent; one that is given up stays unknown.
	resent, pending, givenUp bool
	newPlayer                bool
}

func outcomeOf(ctx context.Context, kind Kind, r response, err error) Outcome {
	switch {
	case err != nil && ctx.Err() != nil:
		return Outcome{Code: "cut_off"}
	case timedOut(err):
		return Outcome{Code: "timeout"}
	case err != nil:
		return Outcome{Code: "connection_failed"}
	case kind != Draw && r.status < http.StatusBadRequest:
		return Outcome{Status: r.status}
	}
	var body struct{ Code, Result string }
	_ = json.Unmarshal(r.body, &body) // a proxy's page has no code
	code := cmp.Or(body.Code, body.Result)
	return Outcome{r.status, code[:min(len(code), maxCodeBytes)]}
}

// tally holds all that a run has measured.
type tally struct {
	start time.Time

	mu                    sync.Mutex
	kinds                 [kindCount]kindTally
	players, queued, late int64
	lastCompleted         time.Time
	second                Second
	finished              []Second
}

type kindTally struct {
	Counts
	latency, exchange histogram
	outcomes          map[Outcome]int64
}

func newTally(start time.Time) *tally {
	t := &tally{start: start, second: Second{Number: 1}}
	for kind := range t.kinds {
		t.kinds[kind] = kindTally{latency: newHistogram(), exchange: newHistogram(), outcomes: map[Outcome]int64{}}
	}
	return t
}

func (t *tally) count(a *attempt) {
	now := time.Now()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.advance(now)
	k, outcome := &t.kinds[a.kind], a.outcome
	if len(k.outcomes) >= maxOutcomes && k.outcomes[outcome] == 0 {
		outcome.Code = "other"
	}
	k.outcomes[outcome]++
	k.exchange.add(now.Sub(a.sent), 1)
	if a.resent {
		k.Resent++
	} else {
		t.countStart(a)
	}
	if !a.pending {
		k.latency.add(now.Sub(a.due), 1)
		t.second.Slowest = max(t.second.Slowest, now.Sub(a.due))
	}
	switch {
	case outcome.Failed() || a.pending || a.givenUp:
		k.Failed++
		t.second.Failed[a.kind]++
	default:
		k.Completed++
		t.lastCompleted = now
		t.second.Completed[a.kind]++
	}
	if a.givenUp {
		k.Unknown++
	}
	if outcome.Status == http.StatusTooManyRequests {
		t.second.Limited++
	}
}

// countStart records why a request left late, if it did: busy connections, or this process.
func (t *tally) countStart(a *attempt) {
	t.kinds[a.kind].Sent++
	queued := max(0, a.free.Sub(a.due))
	if queued >= noticeable {
		t.queued++
	}
	if a.sent.Sub(a.due)-queued >= noticeable {
		t.late++
	}
	if a.newPlayer {
		t.players++
	}
}

func (t *tally) unsent(kind Kind, waited time.Duration, n int64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kinds[kind].Unsent += n
	t.kinds[kind].latency.add(waited, n)
}

// abandon counts a draw that was still waiting to be resent.
func (t *tally) abandon(waited time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kinds[Draw].Unknown++
	t.kinds[Draw].latency.add(waited, 1)
}

func (t *tally) advance(now time.Time) {
	for now.Sub(t.start) >= time.Duration(t.second.Number)*time.Second {
		t.finished, t.second = append(t.finished, t.second), Second{Number: t.second.Number + 1}
	}
}

// takeSeconds returns the seconds that have ended since its last call, and with atEnd also the current one.
func (t *tally) takeSeconds(atEnd bool) (seconds []Second) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.advance(time.Now())
	seconds, t.finished = t.finished, nil
	if atEnd && t.second != (Second{Number: t.second.Number}) {
		seconds = append(seconds, t.second)
	}
	return seconds
}

// histogram holds microseconds, to three digits.
type histogram struct{ *hdrhistogram.Histogram }

func newHistogram() histogram { return histogram{hdrhistogram.New(1, 2*maxDuration.Microseconds(), 3)} }

func (h histogram) add(d time.Duration, n int64) {
	_ = h.RecordValues(min(max(0, d.Microseconds()), h.HighestTrackableValue()), n) // it fails only out of range
}

func (h histogram) percentiles() Percentiles {
	at := func(percentile float64) float64 { return float64(h.ValueAtPercentile(percentile)) / 1000 }
	return Percentiles{at(50), at(90), at(99), at(99.9), at(100)}
}
