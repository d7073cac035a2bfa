package services_test

import (
	"fmt"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/internal/testrig"
)

// BenchmarkLargeCampaign views the pages of one large campaign. See [site.measure] for its figures.
func BenchmarkLargeCampaign(b *testing.B) {
	testrig.BenchmarkEngines(b, func(b *testing.B, newDatabase testrig.Engine) {
		for _, size := range []struct {
			name string
			fill func(*site)
		}{{"awards", func(s *site) { s.fillAwards(1_001_600) }}, {"pools", func(s *site) { s.fillPools(100_000, 1) }}} {
			b.Run(size.name, func(b *testing.B) {
				db := newDatabase(b)()
				size.fill(openSite(b, db))
				for _, path := range []string{"books", "dashboard", "status", "campaigns/spring"} {
					b.Run(strings.TrimSuffix(path, "s/spring"), func(b *testing.B) { openSite(b, db).measure(b, path) })
				}
				b.Run("twelve", func(b *testing.B) { viewBooksTogether(b, db) })
			})
		}
	})
}

// BenchmarkManyCampaigns has 2,000 campaigns, half of them ended, on a MariaDB that is 5 ms away.
func BenchmarkManyCampaigns(b *testing.B) {
	proxy := testrig.NewProxy(b, testrig.MySQLURL(b))
	db, err := sqldb.OpenMySQL(proxy.URL)
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = db.Close() })
	s := openSite(b, db)
	s.fillCampaigns(s.publish(everyPlace, 1), 1999)
	proxy.Delay(5 * time.Millisecond)
	for _, path := range everyList {
		b.Run(strings.ReplaceAll(path, "/", "-"), func(b *testing.B) { openSite(b, db).measure(b, path) })
	}
}

// measure reports how long a node that has just started takes for its first answer, and until that page has
// its figures. The time of an operation is that of a later view, after a pause in which a shared stock gets too old.
func (s *site) measure(b *testing.B, path string) {
	began := time.Now()
	page := s.view(path)
	first := time.Since(began)
	if isCounting(page) {
		s.counted(path)
	}
	figures := time.Since(began)
	for b.Loop() {
		b.StopTimer()
		time.Sleep(1100 * time.Millisecond)
		b.StartTimer()
		if isCounting(s.view(path)) {
			b.Fatal("the page has lost its figures")
		}
	}
	b.ReportMetric(first.Seconds(), "first-answer-s")
	b.ReportMetric(figures.Seconds(), "first-figures-s")
}

// viewBooksTogether has twelve people open the books on a node that has just started, and wait for the figures.
func viewBooksTogether(b *testing.B, db *sqldb.DB) {
	var slowest [12]time.Duration
	var peakHeap, peakResident float64
	for b.Loop() {
		b.StopTimer()
		s := openSite(b, db)
		debug.FreeOSMemory()
		b.StartTimer()
		var viewing atomic.Int32
		for i := range slowest {
			viewing.Add(1)
			go func() {
				defer viewing.Add(-1)
				for counting := true; counting && !b.Failed(); {
					began := time.Now()
					counting = isCounting(s.view("books"))
					slowest[i] = max(slowest[i], time.Since(began))
				}
			}()
		}
		for ; viewing.Load() > 0; time.Sleep(10 * time.Millisecond) {
			heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
			metrics.Read(heap)
			peakHeap, peakResident = max(peakHeap, float64(heap[0].Value.Uint64())), max(peakResident, residentBytes())
		}
	}
	b.ReportMetric(slices.Max(slowest[:]).Seconds(), "slowest-answer-s")
	b.ReportMetric(peakHeap/1e6, "peak-heap-MB")
	b.ReportMetric(peakResident/1e6, "peak-resident-MB")
}

// residentBytes includes what SQLite takes outside Go's heap. It is 0 on any system but Linux.
func residentBytes() float64 {
	var size, resident int
	text, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(text), &size, &resident)
	return float64(resident * os.Getpagesize())
}
