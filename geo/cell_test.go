package geo_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/redrain/redrain/geo"
)

func TestCellsKeepTheirSizeFromPoleToPole(t *testing.T) {
	for number := range 100_000 {
		row := geo.NewRow(number)
		middle := (float64(row.SouthE7()) + 9000) / 1e7
		widthMeters := 40_030_229 * math.Cos(middle*math.Pi/180) / float64(row.Columns)
		if widthMeters < 195 || widthMeters > 211 || geo.RowAt(row.SouthE7()) != row {
			t.Fatalf("%+v has cells of %.1f m", row, widthMeters)
		}
		if row.Column(-180e7) != 0 || row.Column(180e7) != row.Columns-1 {
			t.Fatalf("%+v does not run from 180° to 180°", row)
		}
	}
}

func TestTheDefaultRadiusReadsAbout25Cells(t *testing.T) {
	for _, lat := range []float64{0, 45.75, 78} {
		origin := geo.NewOrigin(geo.Point{Lat: lat, Lng: 179.9995})
		window, cells := origin.Window(400), 0
		for number := window.FirstRow; number <= window.LastRow; number++ {
			west, east := window.Spans(geo.NewRow(number))
			cells += west.Last - west.First + 1 + east.Last - east.First + 1
		}
		if cells < 20 || cells > 30 {
			t.Errorf("%d cells at %v°", cells, lat)
		}
	}
}

func TestAWindowHoldsEachPointOfItsCircleOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 200_000 {
		center := awkwardPoint(random)
		p := geo.Move(center, random.NormFloat64()*1500, random.NormFloat64()*1500)
		latE7, lngE7 := int32(math.Round(p.Lat*1e7)), int32(math.Round(p.Lng*1e7))
		origin := geo.NewOrigin(center)
		window := origin.Window(origin.Distance(geo.Point{Lat: float64(latE7) / 1e7, Lng: float64(lngE7) / 1e7}))
		row := geo.RowAt(latE7)
		holds := func(s geo.Span) bool { return s.First <= row.Column(lngE7) && row.Column(lngE7) <= s.Last }
		west, east := window.Spans(row)
		if row.Number < window.FirstRow || row.Number > window.LastRow || holds(west) == holds(east) {
			t.Fatalf("from %v, %v is not once in %+v", center, p, window)
		}
	}
}

func TestLeastDistanceIsBelowEveryPointOfItsCellAndCloseToTheNearest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 20_000 {
		center := geo.Point{Lat: []float64{0, 45, 78, 89.99, 90, -90}[random.IntN(6)], Lng: []float64{-180, 0, 179.999}[random.IntN(3)]}
		spread := []float64{100, 5000, 5e6}[random.IntN(3)]
		p := geo.Move(center, spread*random.NormFloat64(), spread*random.NormFloat64())
		lat, lng := int32(math.Floor(p.Lat*1e7)), int32(math.Floor(p.Lng*1e7))
		p = geo.Point{Lat: float64(lat) / 1e7, Lng: float64(lng) / 1e7}
		origin, row := geo.NewOrigin(center), geo.RowAt(lat)
		least, meters := origin.LeastDistance(row, row.Column(lng)), origin.Distance(p)
		if least > meters || spread <= 5000 && math.Abs(center.Lat) < 80 && least < 0.98*meters-300 {
			t.Fatalf("%v is %v m from %v, but its cell at least %v m", p, meters, center, least)
		}
	}
}
