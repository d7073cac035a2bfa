package poi

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/redrain/redrain/geo"
)

const benchPoints = 1_000_000

// benchCities imports 100 Gaussian cities, in which a POI sees perKm2 others on average.
func benchCities(b *testing.B, sets int, perKm2 float64) (*placesRig, []POI) {
	r, random := newPlacesRig(b), rand.New(rand.NewPCG(1, 1))
	cities := make([]geo.Point, 100)
	for i := range cities {
		cities[i] = geo.Point{Lat: 22 + 20*random.Float64(), Lng: 100 + 20*random.Float64()}
	}
	spreadMeters := 1000 * math.Sqrt(benchPoints/float64(len(cities))/perKm2/(4*math.Pi))
	pois := scatterPOIs(random, benchPoints, spreadMeters, cities...)
	for set := range sets {
		r.importSet(fmt.Sprint("set", set), pois[set*benchPoints/sets:(set+1)*benchPoints/sets])
	}
	return r, pois
}

func BenchmarkNearby(b *testing.B) {
	for _, load := range []struct {
		sets   int
		perKm2 float64
	}{{1, 36}, {1, 335}, {5000, 36}} {
		b.Run(fmt.Sprintf("sets=%d/perKm2=%v", load.sets, load.perKm2), func(b *testing.B) {
			r, pois := benchCities(b, load.sets, load.perKm2)
			ix, searcher, hits := r.build().index, new(Searcher), 0
			q := Query{RadiusMeters: 564, Limit: 50, Tasks: oneTask()}
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				q.Center = pois[i%len(pois)].Point
				hits += len(searcher.Nearby(ix, q))
			}
			b.ReportMetric(float64(hits)/float64(b.N), "hits/op")
		})
	}
}

func BenchmarkFind(b *testing.B) {
	r, pois := benchCities(b, 1, 36)
	ix := r.build().index
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		if _, ok := ix.Find("set0", pois[i*7919%len(pois)].ID); !ok {
			b.Fatal("a POI is missing")
		}
	}
}

func BenchmarkBuildAMillionPlaces(b *testing.B) {
	r, _ := benchCities(b, 1, 36)
	b.ReportAllocs()
	for b.Loop() {
		r.dir = b.TempDir()
		r.start(r.store.Part())
		r.build()
	}
}
