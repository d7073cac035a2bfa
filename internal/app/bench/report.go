package bench

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// LimitAdvice is what to do when a run is answered with 429.
const LimitAdvice = "the server answers 429, so its request limits are being measured; rehearse against `serve --rate-limit off --address-rate-limit off`"

// Report is what a run has measured.
type Report struct {
	// Seconds is how long requests fell due.
	Seconds     float64 `json:"seconds"`
	Interrupted bool    `json:"interrupted"`
	// Players counts those who drew.
	Players int64 `json:"players_who_drew"`
	// Queued requests waited 10 ms or more for a connection. Late ones had one,
	// and left that much later because this process did not get to run.
	Queued   int64        `json:"queued"`
	Late     int64        `json:"late"`
	Kinds    []KindReport `json:"kinds"`
	Warnings []string     `json:"warnings"`
}

// KindReport covers one kind of the mix.
type KindReport struct {
	Kind Kind `json:"kind"`
	Counts
	// PerSecond is Completed over the time until the last answer.
	PerSecond float64 `json:"per_second"`
	// Latency runs from when a request was due to its last answer, or to when the run stopped waiting.
	Latency Percentiles `json:"latency_ms"`
	// Exchange runs from sending to the answer, and so hides queueing.
	Exchange Percentiles `json:"exchange_ms"`
	// Answers has the most frequent first.
	Answers []Answer `json:"answers"`
}

// Counts add up: Sent + Resent = Completed + Failed.
type Counts struct {
	Sent      int64 `json:"sent"`
	Resent    int64 `json:"resent"`
	Completed int64 `json:"completed"`
	Failed    int64 `json:"failed"`
	// Unsent requests fell due, and no connection was free before the end.
	Unsent int64 `json:"unsent"`
	// Unknown draws never got a definite answer, and may have won.
	Unknown int64 `json:"unknown"`
}

// Percentiles are in milliseconds.
type Percentiles struct {
	P50  float64 `json:"p50"`
	P90  float64 `json:"p90"`
	P99  float64 `json:"p99"`
	P999 float64 `json:"p99_9"`
	Max  float64 `json:"max"`
}

// Answer counts an outcome.
type Answer struct {
	Outcome
	Count int64 `json:"count"`
}

// Outcome is what came back for one request.
type Outcome struct {
	// Status is 0 when no answer came.
	Status int `json:"status"`
	// Code is the problem's code, a draw's result, or why no answer came.
	Code string `json:"code"`
}

func (o Outcome) String() string {
	if o.Status == 0 {
		return o.Code
	}
	return strings.TrimSpace(fmt.Sprint(o.Status, " ", o.Code))
}

// Failed tells errors from expected refusals, such as sold_out.
func (o Outcome) Failed() bool {
	return o.Status == 0 || o.Status == http.StatusTooManyRequests || o.Status >= http.StatusInternalServerError
}

// unknown reports whether a draw with this outcome may or may not have been rolled.
func (o Outcome) unknown() bool {
	return o.Status == 0 || o.Status >= http.StatusInternalServerError || o.Code == "in_progress"
}

// Second counts the requests that ended within one second of a run, by kind.
type Second struct {
	// Number counts from 1. It passes the duration while open requests finish.
	Number            int
	Completed, Failed [kindCount]int64
	// Limited counts the failures that were 429.
	Limited int64
	Slowest time.Duration
}

func (r *run) report(stopped time.Time) *Report {
	t := r.tally
	report := &Report{
		Seconds: stopped.Sub(r.start).Seconds(), Interrupted: stopped.Before(r.end),
		Players: t.players, Queued: t.queued, Late: t.late, Warnings: []string{},
	}
	elapsed := max(report.Seconds, t.lastCompleted.Sub(r.start).Seconds(), time.Microsecond.Seconds())
	for kind, k := range t.kinds {
		if r.Mix[kind] > 0 {
			perSecond := float64(k.Completed) / elapsed
			report.Kinds = append(report.Kinds, KindReport{Kind(kind), k.Counts, perSecond, k.latency.percentiles(), k.exchange.percentiles(), k.answers()})
		}
	}
	report.addWarnings(r.options.Connections)
	return report
}

func (k kindTally) answers() []Answer {
	answers := []Answer{}
	for outcome, count := range k.outcomes {
		answers = append(answers, Answer{outcome, count})
	}
	slices.SortFunc(answers, func(a, b Answer) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Status, b.Status), cmp.Compare(a.Code, b.Code))
	})
	return answers
}

// addWarnings adds what a reader must know before trusting the figures.
func (r *Report) addWarnings(connections int) {
	var sent, unsent, unknown int64
	var limited bool
	for _, k := range r.Kinds {
		sent, unsent, unknown = sent+k.Sent, unsent+k.Unsent, unknown+k.Unknown
		limited = limited || slices.ContainsFunc(k.Answers, func(a Answer) bool { return a.Status == http.StatusTooManyRequests })
	}
	warnIf := func(condition bool, format string, args ...any) {
		if condition {
			r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
		}
	}
	percent := func(n int64) float64 { return 100 * float64(n) / float64(max(1, sent+unsent)) }
	warnIf(percent(r.Late) >= 1, "the generator could not keep up: it sent %.0f%% of requests %s or more late though a connection was free, and the latencies include that; give it a machine of its own",
		percent(r.Late), noticeable)
	warnIf(percent(r.Queued+unsent) >= 1, "the rate was not held: %.0f%% of requests waited for one of the %d connections, and %d were never sent; the server is at its limit, unless this machine is out of CPU or more --connections help",
		percent(r.Queued+unsent), connections, unsent)
	warnIf(unknown > 0, "draws that never got a definite answer, and may have won: %d", unknown)
	warnIf(limited, LimitAdvice)
}
