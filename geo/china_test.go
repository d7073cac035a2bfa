package geo_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"

	"github.com/redrain/redrain/geo"
)

func TestPlacesOutsideChinaDoNotMove(t *testing.T) {
	for name, at := range map[string][2]float64{
		"Seoul": {37.5665, 126.978}, "Hanoi": {21.0285, 105.8542}, "Delhi": {28.6139, 77.209},
		"Thimphu": {27.4728, 89.639}, "Ulaanbaatar": {47.8864, 106.9057}, "Vladivostok": {43.1155, 131.8855},
		"Pyongyang": {39.0392, 125.7625}, "Kathmandu": {27.7172, 85.324}, "Almaty": {43.222, 76.8512},
		"Bishkek": {42.8746, 74.5698}, "Taipei": {25.034, 121.5645}, "Kaohsiung": {22.6273, 120.3014},
		"Penghu": {23.5655, 119.5863}, "Manila": {14.5995, 120.9842}, "Da Nang": {16.0544, 108.2022},
		"Bintulu": {3.17, 113.03}, "Jeju": {33.4996, 126.5312}, "Leh": {34.1526, 77.5771},
		"Paris": {48.8566, 2.3522}, "North Pole": {90, 0},
	} {
		p := geo.Point{Lat: at[0], Lng: at[1]}
		for _, datum := range []geo.Datum{geo.GCJ02, geo.BD09} {
			if geo.InChina(p) || datum.FromWGS84(p) != p || datum.ToWGS84(p) != p {
				t.Errorf("%s moves in %v", name, datum)
			}
		}
	}
}

func TestChinasDistricts(t *testing.T) {
	districts := chinaDistricts(t)
	index := geo.NewDistricts(districts)
	t.Run("lie inside the outline, except Taiwan", func(t *testing.T) {
		for _, district := range districts {
			if district.ID != "710000" {
				checkInsideOutline(t, district)
			}
		}
	})
	t.Run("hold the known points", func(t *testing.T) {
		for _, row := range vectors(t, "districts_gcj02.csv") {
			holders := slices.DeleteFunc(slices.Clone(districts), func(d geo.District) bool {
				return !slices.Contains(strings.Split(row[4], "|"), d.ID)
			})
			if got, want := locate(index, districts, pointAt(t, row, 2)), smallest(holders); got != want {
				t.Errorf("%s is in %q, want %q", row[1], got, want)
			}
		}
	})
	t.Run("agree with a plain search", func(t *testing.T) {
		bounds := make([]orb.Bound, len(districts))
		for i, district := range districts {
			bounds[i] = district.Shape.Bound()
		}
		for _, p := range pointsAmong(districts, 5000, 3000) {
			var holders []geo.District
			for i, district := range districts {
				if at := (orb.Point{p.Lng, p.Lat}); bounds[i].Contains(at) && planar.MultiPolygonContains(district.Shape, at) {
					holders = append(holders, district)
				}
			}
			if got, want := locate(index, districts, p), smallest(holders); got != want {
				t.Errorf("%v is in %q, want %q", p, got, want)
			}
		}
	})
}

func checkInsideOutline(t *testing.T, district geo.District) {
	t.Helper()
	for _, polygon := range district.Shape {
		for _, vertex := range slices.Concat(polygon...) {
			p := geo.Point{Lat: vertex.Lat(), Lng: vertex.Lon()}
			if !geo.InChina(p) || geo.GCJ02.ToWGS84(p) == p {
				t.Errorf("%s has %v outside", district.ID, p)
				return
			}
		}
	}
}

func smallest(districts []geo.District) string {
	id, least := "", 0.0
	for _, district := range districts {
		if area := planar.Area(district.Shape); id == "" || area < least {
			id, least = district.ID, area
		}
	}
	return id
}

// pointsAmong scatters points around the districts' borders.
func pointsAmong(districts []geo.District, count int, spreadMeters float64) []geo.Point {
	random := rand.New(rand.NewPCG(1, 2))
	points := make([]geo.Point, count)
	for i := range points {
		ring := districts[random.IntN(len(districts))].Shape[0][0]
		vertex := ring[random.IntN(len(ring))]
		points[i] = geo.Move(geo.Point{Lat: vertex.Lat(), Lng: vertex.Lon()}, random.NormFloat64()*spreadMeters, random.NormFloat64()*spreadMeters)
	}
	return points
}

func BenchmarkLocate(b *testing.B) {
	districts := chinaDistricts(b)
	index := geo.NewDistricts(districts)
	for name, spreadMeters := range map[string]float64{"on borders": 500, "anywhere": 30_000} {
		points := pointsAmong(districts, 1<<18, spreadMeters)
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				index.Locate(points[i%len(points)])
			}
		})
	}
}
