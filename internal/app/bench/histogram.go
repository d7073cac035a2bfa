package bench

import (
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"
)

// Percentiles are in milliseconds.
type Percentiles struct {
	P50  float64 `json:"p50"`
	P90  float64 `json:"p90"`
	P99  float64 `json:"p99"`
	P999 float64 `json:"p99_9"`
	Max  float64 `json:"max"`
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
