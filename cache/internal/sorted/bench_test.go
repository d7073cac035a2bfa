package sorted

import (
	"flag"
	"math/rand/v2"
	"strings"
	"testing"
)

var benchKeys = flag.Int("keys", 10_000_000, "keys in the benchmark's table")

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
			b.Run("table", func(b *testing.B) { lookUp(b, reader.Get, queries) })
			b.Run("bisection", func(b *testing.B) { lookUp(b, reader.Bisect, queries) })
		})
	}
}

func lookUp(b *testing.B, get func(string) ([]byte, bool), queries []string) {
	for i := 0; b.Loop(); i++ {
		if _, ok := get(queries[i%len(queries)]); !ok {
			b.Fatal("a key is missing")
		}
	}
}
