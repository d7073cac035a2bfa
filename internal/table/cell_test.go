package table

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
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

func TestCells(t *testing.T) {
	for _, cell := range []string{"", "-", "NaN", "Inf", "1e999", "0x10", "1_0", "1,234.5", "1.2.3", "48 5", "31°N"} {
		if value, ok := Number([]byte(cell)); ok {
			t.Errorf("read %q as %v", cell, value)
		}
	}
	for cell, want := range map[string]bool{"2.02207E+18": true, "2,5E+11": true, "1E+15": true, "1E+2": false, "E+": false, "12E+18": false, "1e18": false, "2.5e+18": true} {
		if IsRounded([]byte(cell)) != want {
			t.Errorf("IsRounded(%q) is not %v", cell, want)
		}
	}
	for cell, want := range map[string]float64{"－３１．５": -31.5, "\u2212 31,5\u00a0": -31.5, "'31.5": 31.5, `="31.5"`: 31.5, "\u200e31。5": 31.5, "31, 5": 0} {
		if got, ok := Number([]byte(cell)); got != want || ok != (want != 0) {
			t.Errorf("read %q as %v, want %v", cell, got, want)
		}
	}
	if got := Normalize(" Ｓtop_Länge (緯\ufa01)"); got != "stoplange緯度" {
		t.Errorf("normalised to %q", got)
	}
}

func TestExtremeNumbersAreNone(t *testing.T) {
	for cell, want := range map[string]bool{"5e-324": false, "５e-324": false, "0." + strings.Repeat("0", 320) + "5": false, "2.25E-099": true} {
		if _, ok := Number([]byte(cell)); ok != want {
			t.Errorf("%.20s: got %t", cell, ok)
		}
	}
}
