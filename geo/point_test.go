package geo_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/redrain/redrain/geo"
)

func TestCheckNamesTheField(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), 180.1, -180.1} {
		for field, p := range map[string]geo.Point{"lat": {Lat: bad / 2}, "lng": {Lng: bad}} {
			if err := p.Check(); err == nil || !strings.HasPrefix(err.Error(), field) {
				t.Errorf("%v: %v", p, err)
			}
		}
	}
	if err := (geo.Point{Lat: -90, Lng: 180}).Check(); err != nil {
		t.Error(err)
	}
}

func TestDistanceMatchesKnownAnswers(t *testing.T) {
	for _, row := range vectors(t, "distances.csv") {
		if got := geo.Distance(pointAt(t, row, 1), pointAt(t, row, 3)); math.Abs(got-number(t, row[7])) > 0.001 {
			t.Errorf("%s is %.4f m, want %s", row[0], got, row[7])
		}
	}
}

// awkwardPoint favours the poles and 180°.
func awkwardPoint(random *rand.Rand) geo.Point {
	lats := []float64{0, 45.75, 78, 89.9, 89.9995, 90, -90, 180*random.Float64() - 90}
	lngs := []float64{0, 179.9995, 180, -180, 360*random.Float64() - 180}
	p := geo.Point{Lat: lats[random.IntN(len(lats))], Lng: lngs[random.IntN(len(lngs))]}
	return geo.Move(p, float64(random.IntN(3))*random.NormFloat64()*300, float64(random.IntN(2))*random.NormFloat64()*300)
}

func plainHaversine(a, b geo.Point) float64 {
	const radians = math.Pi / 180
	north, east := math.Sin((b.Lat-a.Lat)*radians/2), math.Sin((b.Lng-a.Lng)*radians/2)
	return 2 * 6_371_008.8 * math.Asin(math.Sqrt(north*north+math.Cos(a.Lat*radians)*math.Cos(b.Lat*radians)*east*east))
}

func TestDistanceAgreesWithItsPlainTwinAndWithMove(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 50_000 {
		scale := math.Pow(10, 6*random.Float64())
		from, north, east := awkwardPoint(random), scale*random.NormFloat64(), scale*random.NormFloat64()
		to := geo.Move(from, north, east)
		got := geo.Distance(from, to)
		if to.Check() != nil || math.Abs(got-plainHaversine(from, to)) > 1e-6 || math.Abs(got-math.Hypot(north, east)) > 1e-6 {
			t.Fatalf("%v to %v is %v m; plainly %v, moved %v", from, to, got, plainHaversine(from, to), math.Hypot(north, east))
		}
	}
}

func TestMoveGoesTheRightWay(t *testing.T) {
	got := geo.Move(geo.Point{Lng: 179.9995}, -111.195, 111.195)
	if math.Abs(got.Lat+0.001) > 1e-8 || math.Abs(got.Lng+179.9995) > 1e-8 {
		t.Errorf("arrived at %v", got)
	}
}
