package poi

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/testrig"
	"github.com/redrain/redrain/poi/internal/poitest"
)

func TestDistrictIsTheSmallestBoundaryElseTheFilesOwn(t *testing.T) {
	t.Parallel()
	const file = "id,lat,lng,district\na,1.2,1.2,own\nb,5,5,\nc,50,50,own\nd,50,50,\ne,50,50,01\n"
	eachStoreRig(t, func(t *testing.T, r storeRig) {
		r.load(file, ImportOptions{Set: "before"})
		wantSame(t, "without boundaries", r.census("before"), map[string]int64{"": 2, "own": 2, "01": 1})
		r.loadDistricts(featureCollection(squareFeature("1", 1, 1, 9), squareFeature("01", 1, 1, 1)))
		r.load(file, ImportOptions{Set: "after"})
		for _, set := range []string{"before", "after"} {
			wantSame(t, set, r.census(set), map[string]int64{"": 1, "own": 1, "01": 2, "1": 1})
			wantSame(t, set, r.rows(set), "a,,1.2,1.2,01\nb,,5,5,1\nc,,50,50,own\nd,,50,50,\ne,,50,50,01\n")
		}
	})
}

func TestCensusIsKeptAndReadsNoPointsAgain(t *testing.T) {
	t.Parallel()
	eachStoreRig(t, func(t *testing.T, r storeRig) {
		r.load(shopsCSV("a", 3), ImportOptions{Set: "s"})
		r.census("s")
		r.load(shopsCSV("b", 2), ImportOptions{Set: "s", Append: true})
		wantSame(t, "after an append", r.census("s"), map[string]int64{"": 5})
		execSQL(t, r.db, "DELETE FROM poi_chunks")
		wantSame(t, "kept", newStoreRig(t, r.db).census("s"), map[string]int64{"": 5})
	})
}

func TestALargeSetIsCountedAsItIsWritten(t *testing.T) {
	t.Parallel()
	const largeSet = 100_000
	r := newStoreRig(t, testrig.SQLite(t)())
	r.loadDistricts(featureCollection(squareFeature("box", 1, 1, 1)))
	r.load(shopsCSV("a", largeSet), ImportOptions{Set: "s"})
	r.load("id,lat,lng,district\nb,1.5,1.5,\nc,5,5,box\nd,5,5,own\n", ImportOptions{Set: "s", Append: true})
	execSQL(t, r.db, "DELETE FROM poi_chunks")
	wantSame(t, "without reading a point", r.census("s"), map[string]int64{"": largeSet, "box": 2, "own": 1})
}

func TestDistrictsAreReplacedByIDAllOrNothing(t *testing.T) {
	t.Parallel()
	eachStoreRig(t, func(t *testing.T, r storeRig) {
		r.loadDistricts(featureCollection(squareFeature("b", 1, 1, 1), squareFeature("a", 2, 2, 1)))
		wantSame(t, "report", r.loadDistricts(featureCollection(squareFeature("b", 7, 8, 1), squareFeature("B", 3, 3, 1))),
			DistrictReport{Imported: 2, Added: 1, Replaced: 1, IDProperty: "id", NameProperty: "name", Warnings: []string{}})
		bad := featureCollection(squareFeature("b", 5, 5, 1), squareFeature("c", 500, 1, 1))
		_, err := r.ImportDistricts(t.Context(), strings.NewReader(bad), DistrictOptions{})
		wantMentions(t, poitest.Text(err), "feature 2", "[500,1]")

		ids, err := r.DistrictIDs(t.Context())
		r.ok(err)
		wantSame(t, "ids", ids, []string{"B", "a", "b"})
		names, err := r.DistrictNames(t.Context())
		r.ok(err)
		wantSame(t, "names", fmt.Sprint(names), "map[B:District B a:District a b:District b]")
		districts, err := r.Districts(t.Context())
		r.ok(err)
		wantSame(t, "b", fmt.Sprint(districts[2]), "{b District b [[[[7 8] [8 8] [8 9] [7 9] [7 8]]]]}")
	})
}

func TestDistrictsAreStoredInWGS84(t *testing.T) {
	t.Parallel()
	file := squareFeature("a", 121.531542, 31.175304, 0.1)
	eachStoreRig(t, func(t *testing.T, r storeRig) {
		wantMentions(t, fmt.Sprint(r.loadDistricts(file).Warnings), "no datum was stated")
		_, err := r.ImportDistricts(t.Context(), strings.NewReader(file), DistrictOptions{Datum: new(geo.GCJ02)})
		r.ok(err)
		districts, err := r.Districts(t.Context())
		r.ok(err)
		wantMentions(t, fmt.Sprint(districts[0].Shape[0][0][0]), "[121.52721", " 31.17742")
	})
}

func TestHugeShapeIsStoredInPieces(t *testing.T) {
	t.Parallel()
	const vertices = 120_000
	random := rand.New(rand.NewPCG(1, 2))
	ring := make([]string, vertices)
	for i := range ring {
		ring[i] = fmt.Sprintf("[%d,%d]", random.IntN(60), random.IntN(60))
	}
	file := `{"type":"Feature","id":1,"geometry":{"type":"Polygon","coordinates":[[` + strings.Join(ring, ",") + "]]}}"
	eachStoreRig(t, func(t *testing.T, r storeRig) {
		r.loadDistricts(file)
		var longest int
		r.ok(r.db.GetContext(t.Context(), &longest, "SELECT MAX(LENGTH(data)) FROM poi_shapes"))
		wantSame(t, "the longest piece", longest, 512<<10)
		districts, err := r.Districts(t.Context())
		r.ok(err)
		var got []string
		for _, p := range districts[0].Shape[0][0] {
			got = append(got, fmt.Sprintf("[%g,%g]", p[0], p[1]))
		}
		wantSame(t, "vertices", strings.Join(got, ","), strings.Join(ring, ","))
	})
}
