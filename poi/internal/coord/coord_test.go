package coord

import (
	"math"
	"testing"
)

func FuzzPairsAreFinite(f *testing.F) {
	for cell, want := range map[string]Pair{
		"48.5,2.25":                   {A: 48.5, B: 2.25},
		"(48,5; 2,25)":                {A: 48.5, B: 2.25},
		"48,5,2,25":                   {A: 48.5, B: 2.25},
		"２.25，48.5":                   {A: 2.25, B: 48.5},
		"2.25,48.5,0":                 {A: 2.25, B: 48.5},
		`2°15'0"W, 48°30'0"S`:         {A: -48.5, B: -2.25, Basis: Lettered},
		"48°30'N2°15'E":               {A: 48.5, B: 2.25, Basis: Lettered},
		"北纬48.5 东经2.25":               {A: 48.5, B: 2.25, Basis: Lettered},
		"SRID=4326;POINT(2.25 48.5)":  {A: 48.5, B: 2.25, Basis: Standard, System: "4326"},
		`{"lng":"2.25","lat":48.5}`:   {A: 48.5, B: 2.25, Basis: Named},
		"lat=48.5,lon=2.25":           {A: 48.5, B: 2.25, Basis: Named},
		`{"coordinates":[2.25,48.5]}`: {A: 48.5, B: 2.25, Basis: Standard},
	} {
		if got, err := (Dialect{}).Pair([]byte(cell)); got != want || err != nil {
			f.Errorf("%s: got %+v and %v, want %+v", cell, got, err, want)
		}
		f.Add(cell)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		p, err := Dialect{SignOfO: 1}.Pair([]byte(cell))
		if err == nil && (math.IsNaN(p.A*0) || math.IsNaN(p.B*0)) {
			t.Errorf("%q gave %+v", cell, p)
		}
	})
}
