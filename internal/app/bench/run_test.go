package bench_test

import (
	"context"
	"math"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redrain/redrain/internal/app/bench"
	"github.com/redrain/redrain/internal/dev/apptest"
)

// rehearse runs in made-up time, is interrupted after a while, and returns the draws completed in each second.
func rehearse(t *testing.T, interruptAfter time.Duration, draw drawAnswer) (report *bench.Report, seconds []int64) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), interruptAfter)
		defer cancel()
		options := againstDouble(draw)
		options.EachSecond = func(s bench.Second) { seconds = append(seconds, s.Completed[bench.Draw]) }
		rehearsal, err := bench.Prepare(ctx, options)
		apptest.Must(t, err)
		report, err = rehearsal.Run(ctx)
		apptest.Must(t, err)
		time.Sleep(time.Hour) // lets a stalled double end
	})
	return report, seconds
}

func stalled(from, until time.Duration) drawAnswer {
	return func(since time.Duration, _ *http.Request, _ string) (int, string) {
		if since >= from {
			time.Sleep(until - since)
		}
		return http.StatusOK, missed
	}
}

func near(got, want float64) bool { return math.Abs(got-want) < 20 }

func TestAStallShowsInThePercentiles(t *testing.T) {
	report, seconds := rehearse(t, time.Hour, stalled(4*time.Second, 6*time.Second))
	// A fifth of the requests fell due in the stall, though only two were open during it.
	draw := report.Kinds[0]
	if l := draw.Latency; l.P50 != 0 || !near(l.P90, 1000) || !near(l.P99, 1900) || !near(l.Max, 2000) || draw.Exchange.P99 != 0 {
		t.Errorf("the latencies are %+v, and the exchanges %+v", l, draw.Exchange)
	}
	if want := []int64{100, 100, 100, 100, 0, 0, 300, 100, 100, 100}; !slices.Equal(seconds, want) {
		t.Errorf("the seconds are %v, want %v", seconds, want)
	}
	if report.Queued != 198 || report.Late != 0 || len(report.Warnings) != 1 || !strings.Contains(report.Warnings[0], "rate was not held") {
		t.Errorf("got %+v", report)
	}
}

func TestRequestsThatWereNeverSentCountToo(t *testing.T) {
	report, _ := rehearse(t, time.Hour, stalled(2*time.Second, time.Minute))
	draw := report.Kinds[0]
	if draw.Sent != 202 || draw.Unsent != 798 || draw.Unknown != 2 || !near(draw.Latency.P50, 3000) {
		t.Errorf("got %+v", draw)
	}
}

func TestAnInterruptionKeepsWhatWasMeasured(t *testing.T) {
	report, _ := rehearse(t, 2505*time.Millisecond, stalled(2*time.Second, time.Minute))
	draw := report.Kinds[0]
	if !report.Interrupted || report.Seconds != 2.505 || draw.Completed != 200 || draw.Unsent != 49 || outcomes(draw) != "200 missed, cut_off" {
		t.Errorf("got %+v", report)
	}
}

func TestUnknownOutcomesAreResentWithoutHoldingUpOthers(t *testing.T) {
	var mu sync.Mutex
	sends := map[string]int{}
	report, _ := rehearse(t, time.Hour, func(_ time.Duration, r *http.Request, body string) (int, string) {
		if !strings.HasPrefix(body, `{"campaign":"spring","task":"rain","poi":"a\"b",`) {
			t.Errorf("got the draw %s", body)
		}
		mu.Lock()
		defer mu.Unlock()
		draw := r.Header.Get("Authorization") + r.Header.Get("Idempotency-Key") + body
		sends[draw]++
		return []int{503, 409, 429, 200}[sends[draw]-1], []string{`{"code":"overloaded"}`, `{"code":"in_progress"}`, "", missed}[sends[draw]-1]
	})
	draw := report.Kinds[0]
	if want := (bench.Counts{Sent: 1000, Resent: 3000, Completed: 1000, Failed: 3000}); draw.Counts != want || len(sends) != 1000 {
		t.Errorf("got %+v for %d draws, want %+v", draw.Counts, len(sends), want)
	}
	if !near(draw.Latency.P50, 6000) || report.Queued != 0 {
		t.Errorf("three pauses of 2 s gave %+v, and %d queued", draw.Latency, report.Queued)
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	for want, spoil := range map[string]func(*bench.Options){
		"URL":           func(o *bench.Options) { o.URL = "double.test:8080" },
		"--rate":        func(o *bench.Options) { o.Rate = math.NaN() },
		"--duration":    func(o *bench.Options) { o.Duration = 0 },
		"--timeout":     func(o *bench.Options) { o.Timeout = -1 },
		"--connections": func(o *bench.Options) { o.Connections = 0 },
		"--players":     func(o *bench.Options) { o.Players = 1 },
		"--around":      func(o *bench.Options) { o.Around[0].Lat = 91 },
		"--mix":         func(o *bench.Options) { o.Mix = bench.Mix{} },
		"--campaign":    func(o *bench.Options) { o.Campaign = "" },
	} {
		options := againstDouble(nil)
		spoil(&options)
		if _, err := bench.Prepare(t.Context(), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error that names %s", err, want)
		}
	}
}
