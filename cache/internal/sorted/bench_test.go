package sorted

import (
	"flag"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

var benchKeys = flag.Int("keys", 10_000_000, "keys in the benchmark's table")

// queriesPerTurn is enough for each side to have the processor's caches to itself.
const queriesPerTurn = 1 << 17

// BenchmarkLookup lets the table and plain bisection take turns.
func BenchmarkLookup(b *testing.B) {
	for _, shape := range []string{"random", "sequential", "mixed"} {
		b.Run(shape, func(b *testing.B) {
			r, value := rand.New(rand.NewPCG(1, 1)), make([]byte, 32)
			keys := makeKeys(r, shape, *benchKeys)
			header, reader := makeTable(b, keys, func(string) []byte { return value })
			b.Logf("%+v, %d bytes of hash", header, len(reader.hash.slots))
			// Copies lie in the order of their use, so that reading a query is no cache miss.
			queries := make([]string, 1<<20)
			for i := range queries {
				queries[i] = strings.Clone(keys[r.IntN(len(keys))])
			}
			var table, bisection time.Duration
			for turn := 0; b.Loop(); turn++ {
				table += lookUp(b, reader.Get, queries, 2*turn)
				bisection += lookUp(b, reader.Bisect, queries, 2*turn+1)
			}
			b.ReportMetric(float64(table)/float64(b.N*queriesPerTurn), "ns/lookup")
			b.ReportMetric(float64(bisection)/float64(b.N*queriesPerTurn), "ns/bisection")
			b.ReportMetric(float64(bisection)/float64(table), "times-as-fast")
		})
	}
}

// lookUp takes other queries at each turn, so that neither side warms the records for the other.
func lookUp(b *testing.B, get func(string) ([]byte, bool), queries []string, turn int) time.Duration {
	start := time.Now()
	for _, query := range queries[turn*queriesPerTurn%len(queries):][:queriesPerTurn] {
		if _, ok := get(query); !ok {
			b.Fatal("a key is missing")
		}
	}
	return time.Since(start)
}
