package lottery_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/redrain/redrain/internal/testrig"
	"github.com/redrain/redrain/lottery"
)

// BenchmarkWebhookBacklog drains 100,000 orders to a local receiver that checks
// signatures, with the default limits but for the rate. Payments also move each
// order to paying. The heap is that of sender and receiver together.
func BenchmarkWebhookBacklog(b *testing.B) {
	const backlog = 100_000
	testrig.BenchmarkEngines(b, func(b *testing.B, newDatabase testrig.Engine) {
		for _, kind := range []string{"items", "payments"} {
			b.Run(kind, func(b *testing.B) {
				var peakBytes uint64
				for range b.N {
					b.StopTimer()
					r := newRig(b, newDatabase(b), cards(backlog))
					r.fillHistory(backlog)
					r.exec("UPDATE events SET delivery = 'pending', sends = 0, due_at = happened_at")
					if kind == "payments" {
						r.exec("UPDATE awards SET kind = 'cash', payout = 'webhook', amount = 100, currency = 'CNY'")
						r.exec("UPDATE events SET lane = 0")
					}
					runtime.GC()
					b.StartTimer()
					peakBytes = max(peakBytes, r.drainWebhooks(backlog))
				}
				b.ReportMetric(float64(b.N*backlog)/b.Elapsed().Seconds(), "events/s")
				b.ReportMetric(float64(peakBytes)/(1<<20), "peak-heap-MiB")
			})
		}
	})
}

func (r *rig) drainWebhooks(backlog int64) (peakBytes uint64) {
	verifier, err := standardwebhooks.NewWebhook(hookSecret)
	r.must(err)
	var received atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		if body, err := io.ReadAll(request.Body); err != nil || verifier.Verify(body, request.Header) != nil {
			r.Errorf("a bad request: %s", body)
		}
		received.Add(1)
	}))
	defer server.Close()
	d := r.deliver(0, lottery.Endpoint{Name: "default", URL: server.URL, Secrets: []string{hookSecret}, PerSecond: 1_000_000})
	for deadline := time.Now().Add(10 * time.Minute); received.Load() < backlog && time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		peakBytes = max(peakBytes, memory.HeapAlloc)
	}
	d.stop()
	if delivered := r.number("SELECT COUNT(*) FROM events WHERE delivery = 'delivered'"); delivered != backlog || received.Load() != backlog {
		r.Fatalf("of %d, %d were received and %d recorded", backlog, received.Load(), delivered)
	}
	return peakBytes
}
