package table

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestACellEndsAtItsFirstSeparatorOrLineEnd(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 50_000 {
		p, data := csvParser{separator: ",;\t|"[random.IntN(4)]}, make([]byte, random.IntN(80))
		for i := range data {
			data[i] = byte(random.Uint32())
		}
		want := slices.IndexFunc(append(data, '\n'), p.endsCell)
		if got := p.plainSize(data); got != want {
			t.Fatalf("%q with %q ends at %d, want %d", data, p.separator, got, want)
		}
	}
}
