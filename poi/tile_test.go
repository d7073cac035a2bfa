package poi

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/redrain/redrain/geo"
)

// tileOf is the usual formula, with the map's rim folded into its last tiles.
func tileOf(p geo.Point, z uint32) [2]uint32 {
	lat, lng, side := math.Round(p.Lat*1e7)/1e7, math.Round(p.Lng*1e7)/1e7, float64(int(1)<<z)
	number := func(share float64) uint32 { return uint32(min(max(share*side, 0), side-1)) }
	return [2]uint32{number((lng + 180) / 360), number(0.5 - math.Asinh(math.Tan(lat*math.Pi/180))/(2*math.Pi))}
}

type livePoint struct {
	task int32
	POI
}

// randomTasks gives each set a task of every kind, or some of them, and lists their points by the plain rule.
func (r *placesRig) randomTasks(random *rand.Rand, ix *Index) (tasks []TileTask, live []livePoint) {
	for _, set := range slices.Sorted(maps.Keys(r.sets)) {
		for kind := range 5 {
			if random.IntN(3) == 0 {
				continue
			}
			task := TileTask{Number: int32(len(tasks)), Name: fmt.Sprint(len(tasks)), Set: set}
			liveIn := map[geo.DistrictChain]bool{}
			for _, chain := range append([]geo.DistrictChain{""}, ix.ChainsOf(set)...) {
				if liveIn[chain] = kind%2 == 0 || random.IntN(2) == 0; kind%2 == 1 {
					task.Chains = append(task.Chains, liveIn[chain])
				}
			}
			var singled []string
			share := []float64{0.02, 0.5, 0.99}[random.IntN(3)]
			for slot := range ix.Slots(set) {
				id, isLive := string(slot.ID), liveIn[slot.Districts] && kind != 4
				if kind >= 2 && random.Float64() < share {
					if singled, isLive = append(singled, id), kind == 4 && random.IntN(4) > 0; isLive {
						task.Slots.Add(slot.Number)
					}
				}
				if p, _ := ix.Find(set, id); isLive {
					live = append(live, livePoint{task.Number, p})
				}
			}
			if subset := NewSubset(append(singled, "unknown")); kind == 4 {
				task.Only = subset
			} else if kind >= 2 {
				task.Except = subset
			}
			tasks = append(tasks, task)
		}
	}
	return tasks, live
}

// checkTiles compares the tiles that have points, and a neighbour of each, with a plain count.
func checkTiles(t *testing.T, ix *Index, plan *TilePlan, live []livePoint, datum geo.Datum, zooms ...uint32) {
	t.Helper()
	shifted := make([]geo.Point, len(live))
	for i, p := range live {
		shifted[i] = datum.FromWGS84(p.Point)
	}
	for _, z := range zooms {
		want := map[[2]uint32][]string{}
		for i, p := range live {
			at := tileOf(shifted[i], z)
			want[at] = append(want[at], fmt.Sprint(p.task, p.ID))
			if beside := [2]uint32{(at[0] + 1) % (1 << z), at[1]}; want[beside] == nil {
				want[beside] = nil
			}
		}
		for at, names := range want {
			q := TileQuery{Z: z, X: at[0], Y: at[1], Datum: datum, Limit: 200}
			hits, clusters := ix.Tile(plan, q)
			var listed []string
			var counted int64
			for _, hit := range hits {
				listed = append(listed, fmt.Sprint(hit.Task, string(hit.ID)))
			}
			for _, cluster := range clusters {
				if counted += cluster.Count; cluster.Count < 1 || tileOf(cluster.Point, z) != at {
					t.Fatalf("%+v has the cluster %v", q, cluster)
				}
			}
			slices.Sort(names)
			slices.Sort(listed)
			asClusters := len(hits) == 0 && len(clusters) <= 256 && counted == int64(len(names))
			if few := len(names) <= q.Limit; few && (counted > 0 || !slices.Equal(listed, names)) || !few && !asClusters {
				t.Fatalf("%+v lists %d and counts %d of %d points", q, len(hits), counted, len(names))
			}
		}
	}
}

func TestTilesMatchAPlainCount(t *testing.T) {
	t.Parallel()
	r, random := newPlacesRig(t), rand.New(rand.NewPCG(4, 16))
	shanghai := geo.Point{Lat: 31.2, Lng: 121.5}
	r.importBox("west", 121, 31, 121.5, 32)
	r.importBox("east", 121.5, 31, 122, 32)
	r.importBox("land", 110, 20, 122, 35)
	rain := scatterPOIs(random, 2400, 3000, shanghai, shanghai, geo.Point{Lat: 53.6, Lng: 123.5}, geo.Point{Lng: 180}, geo.Point{Lat: 85.05, Lng: 10})
	for i := range 600 { // a crowd at one spot, of several chains
		rain[i].Point, rain[i].District = geo.Point{Lat: 48.85, Lng: 2.35}, []string{"a", "b", "rare"}[i%2+i/590*(2-i%2)]
	}
	for i, edge := range []geo.Point{{Lat: 10}, {Lng: 90}, {Lng: 180}, {Lng: -180}, {Lat: 90}, {Lat: -90}, {Lat: -86, Lng: 90}, {Lat: -1e-7, Lng: -45.0000001}, {Lat: 1e-7, Lng: 45}} {
		rain[600+i].Point = edge
	}
	r.importSet("rain", rain)
	r.importSet("replaced", scatterPOIs(random, 100, 50, shanghai))
	r.build()
	for step, change := range []func(){
		func() { r.importSet("replaced", scatterPOIs(random, 90, 200_000, shanghai)) }, // into the delta
		func() { r.importSet("paris", scatterPOIs(random, 500, 20, geo.Point{Lat: 48.85, Lng: 2.35})) },
		func() {}, // the merge
	} {
		change()
		view := r.build()
		if hasDelta := view.hash(deltaForest) != ""; hasDelta != (step < 2) {
			t.Fatalf("after step %d, a delta is there: %v", step, hasDelta)
		}
		for datum := range geo.BD09 + 1 {
			tasks, live := r.randomTasks(random, view.index)
			checkTiles(t, view.index, view.index.PlanTiles(tasks), live, datum, 0, 1+random.Uint32N(7), 8+random.Uint32N(6), 14+random.Uint32N(6), 20)
		}
	}
}

func TestAClusterLiesAtTheMeanOfItsLivePoints(t *testing.T) {
	t.Parallel()
	r := newPlacesRig(t)
	r.importBox("east", 5, 40, 6, 50)
	random, live := rand.New(rand.NewPCG(1, 1)), geo.Point{Lat: 45.75, Lng: 5.5}
	r.importSet("shops", scatterPOIs(random, 2000, 100, live, geo.Point{Lat: 45.75, Lng: 4.5}))
	ix := r.build().index
	_, clusters := ix.Tile(ix.PlanTiles([]TileTask{{Set: "shops", Chains: []bool{false, true}}}), TileQuery{Limit: 200})
	if len(clusters) != 1 || geo.Distance(clusters[0].Point, live) > 20 {
		t.Errorf("the clusters are %v", clusters)
	}
}

func TestVeryManySetsGiveCoarserClustersAndTheSameCount(t *testing.T) {
	t.Parallel()
	r := newPlacesRig(t)
	pois := scatterPOIs(rand.New(rand.NewPCG(1, 1)), 5000, 3_000_000, geo.Point{Lng: -60})
	r.importSet("shops", pois)
	ix := r.build().index
	plan := ix.PlanTiles([]TileTask{{Set: "shops"}})
	_, fine := ix.Tile(plan, TileQuery{})
	plan.sets = slices.Repeat(plan.sets, 1000)
	_, coarse := ix.Tile(plan, TileQuery{})
	var counted int64
	for _, cluster := range coarse {
		counted += cluster.Count
	}
	if counted != 1000*5000 || len(coarse) >= len(fine) {
		t.Errorf("%d clusters count %d points, and one set has %d", len(coarse), counted, len(fine))
	}
}
