package cli

import (
	"strconv"
	"time"

	"github.com/redrain/redrain/internal/app/bench"
)

func benchProgress(e *env) func(bench.Second) {
	var warned bool
	return func(s bench.Second) {
		var completed, failed int64
		for kind := range s.Completed {
			completed, failed = completed+s.Completed[kind], failed+s.Failed[kind]
		}
		e.note("%4d s  %9s completed  %7s failed  slowest %s ms", s.Number, number(completed), number(failed), millis(float64(s.Slowest)/float64(time.Millisecond)))
		if s.Limited > 0 && !warned {
			warned = true
			e.warn([]string{bench.LimitAdvice})
		}
	}
}

func (b benched) describe(t *text) {
	ended := "Ran for"
	if b.Interrupted {
		ended = "Interrupted after"
	}
	t.line("%s %.1f s, %s. Latency is in ms, from when a request was due.\n", ended, b.Seconds, arrivalRate(b.Rate).String())
	rows := [][]string{{"", "completed", "a second", "failed", "p50", "p90", "p99", "p99.9", "max"}}
	for _, k := range b.Kinds {
		l := k.Latency
		rows = append(rows, []string{
			k.Kind.String(), number(k.Completed), grouped(strconv.FormatFloat(k.PerSecond, 'f', 0, 64)), number(k.Failed),
			millis(l.P50), millis(l.P90), millis(l.P99), millis(l.P999), millis(l.Max),
		})
	}
	t.figures(rows)
	t.line("\nAnswers:")
	for _, k := range b.Kinds {
		describeAnswers(t, k)
	}
	if b.PlayerPrefix != "" {
		t.line("\n%s drew from %s; their ids start with %s", count(b.Report.Players, "player"), b.Campaign, b.PlayerPrefix)
	}
}

func describeAnswers(t *text, k bench.KindReport) {
	label := k.Kind.String()
	row := func(what string, n int64) {
		if n > 0 {
			t.line("  %s\t%s\t%11s", label, what, number(n))
			label = ""
		}
	}
	for _, answer := range k.Answers {
		row(answer.String(), answer.Count)
	}
	row("(resent under the same key)", k.Resent)
	row("(outcome unknown)", k.Unknown)
	row("(due, and never sent)", k.Unsent)
}

func millis(ms float64) string {
	decimals := 2
	if ms >= 100 {
		decimals = 0
	}
	return grouped(strconv.FormatFloat(ms, 'f', decimals, 64))
}
