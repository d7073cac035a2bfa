package geo_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/redrain/redrain/geo"
)

func TestDatumsMatchKnownAnswers(t *testing.T) {
	for _, row := range vectors(t, "datums.csv") {
		wgs84 := pointAt(t, row, 1)
		for datum, shifted := range map[geo.Datum]geo.Point{geo.GCJ02: pointAt(t, row, 3), geo.BD09: pointAt(t, row, 5)} {
			if off := geo.Distance(datum.FromWGS84(wgs84), shifted); off > 0.1 {
				t.Errorf("%s to %v is %.3f m off", row[0], datum, off)
			}
			if off := geo.Distance(datum.ToWGS84(shifted), wgs84); off > 0.3 {
				t.Errorf("%s from %v is %.3f m off", row[0], datum, off)
			}
		}
	}
}

func TestAPlayerInGCJ02StandsAtAPointInWGS84(t *testing.T) {
	point, player := geo.Point{Lat: 31.1774276, Lng: 121.5272106}, geo.Point{Lat: 31.175304, Lng: 121.531542}
	if meters := geo.Distance(point, geo.GCJ02.ToWGS84(player)); meters > 1 {
		t.Errorf("they are %.1f m apart", meters)
	}
}

func TestDatumsGoThereAndBack(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 20_000 {
		p := geo.Point{Lat: 18 + 36*random.Float64(), Lng: 73 + 62*random.Float64()}
		for _, datum := range []geo.Datum{geo.WGS84, geo.GCJ02, geo.BD09} {
			if off := geo.Distance(p, datum.ToWGS84(datum.FromWGS84(p))); geo.InChina(p) && off > 0.001 {
				t.Fatalf("%v comes back from %v %.4f m off", p, datum, off)
			}
		}
	}
}

func TestParseDatum(t *testing.T) {
	for name, want := range map[string]geo.Datum{"": geo.WGS84, "wgs84": geo.WGS84, "GCJ02": geo.GCJ02, "bd09": geo.BD09} {
		var got geo.Datum
		if err := got.UnmarshalText([]byte(name)); err != nil || got != want {
			t.Errorf("%q is %v, %v", name, got, err)
		}
	}
	if _, err := geo.ParseDatum("mars"); err == nil || !strings.Contains(err.Error(), "gcj02") {
		t.Errorf("the error does not list the datums: %v", err)
	}
}
