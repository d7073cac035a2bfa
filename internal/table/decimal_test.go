package table

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestShortDecimalsAreReadAsStrconvReadsThem(t *testing.T) {
	const letters = "0123456789012345678900099..-/:"
	random, taken := rand.New(rand.NewPCG(1, 1)), 0
	for range 100_000 {
		cell := make([]byte, random.IntN(22))
		for i := range cell {
			cell[i] = letters[random.IntN(len(letters))]
		}
		got, ok := shortDecimal(cell)
		if !ok {
			continue
		}
		taken++
		if want, err := strconv.ParseFloat(string(cell), 64); err != nil || math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("%q gave %v, want %v (%v)", cell, got, want, err)
		}
	}
	if taken < 10_000 {
		t.Errorf("only %d numbers were taken", taken)
	}
}
