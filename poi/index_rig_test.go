package poi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"

	"github.com/redrain/redrain/cache"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/internal/testrig"
	"github.com/redrain/redrain/poi/internal/chunk"
)

// placesRig is a real store and builder, beside a plain copy of what was imported.
type placesRig struct {
	t     testing.TB
	store *Store
	dir   string
	cache *cache.Cache[placesView]
	sets  map[string][]POI // District is the file's own column
	boxes map[string]orb.Bound
}

type placesView struct {
	generation *cache.Generation
	index      *Index
}

func newPlacesRig(t testing.TB) *placesRig { return newPlacesRigOn(t, testrig.SQLite(t)()) }

func newPlacesRigOn(t testing.TB, db *sqldb.DB) *placesRig {
	store, err := OpenStore(t.Context(), db)
	r := &placesRig{t: t, store: store, dir: t.TempDir(), sets: map[string][]POI{}, boxes: map[string]orb.Bound{}}
	r.must(err)
	r.start(store.Part())
	t.Cleanup(func() { r.must(r.cache.Close()) })
	return r
}

func (r *placesRig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// start opens the cache, or restarts it on the same folder.
func (r *placesRig) start(part cache.Part) {
	if r.cache != nil {
		r.must(r.cache.Close())
	}
	var err error
	r.cache, err = cache.Open(cache.Options[placesView]{
		Dir: r.dir, Parts: []cache.Part{part}, Logger: slog.New(slog.DiscardHandler),
		Load: func(g *cache.Generation, previous placesView) (placesView, error) {
			index, err := OpenIndex(g, previous.index)
			return placesView{g, index}, err
		},
	})
	r.must(err)
}

// build returns the new view, which stays mapped until the next build.
func (r *placesRig) build() placesView {
	r.t.Helper()
	r.must(r.cache.Refresh(r.t.Context()))
	lease, ok := r.cache.Acquire()
	if !ok {
		r.t.Fatal("nothing is served")
	}
	defer lease.Release()
	return lease.View()
}

// hash returns "" for a segment that the view lacks.
func (v placesView) hash(name string) string {
	if segment, ok := v.generation.Segment(name); ok {
		return segment.Hash()
	}
	return ""
}

func (r *placesRig) importSet(set string, pois []POI) {
	r.t.Helper()
	file := bytes.NewBufferString("id,name,lat,lng,district\n")
	for _, p := range pois {
		fmt.Fprintf(file, "%s,%s,%.7f,%.7f,%s\n", p.ID, p.Name, p.Point.Lat, p.Point.Lng, p.District)
	}
	_, err := r.store.ImportPOIs(r.t.Context(), file, ImportOptions{Set: set})
	r.must(err)
	r.sets[set] = pois
}

func (r *placesRig) importBox(id string, west, south, east, north float64) {
	r.t.Helper()
	r.boxes[id] = orb.Bound{Min: orb.Point{west, south}, Max: orb.Point{east, north}}
	_, err := r.store.ImportDistricts(r.t.Context(), strings.NewReader(boxFile(id, west, south, east, north)), DistrictOptions{})
	r.must(err)
}

func boxFile(id string, west, south, east, north float64) string {
	rings, _ := json.Marshal(orb.Bound{Min: orb.Point{west, south}, Max: orb.Point{east, north}}.ToPolygon())
	return fmt.Sprintf(`{"type":"FeatureCollection","features":[{"type":"Feature",
		"properties":{"id":%q,"name":"Name of %s"},"geometry":{"type":"Polygon","coordinates":%s}}]}`, id, id, rings)
}

// districts is the plain rule: the boxes that hold p, smallest first, or else its column.
func (r *placesRig) districts(p POI) geo.DistrictChain {
	var ids []string
	for id, box := range r.boxes {
		if box.Left() <= p.Point.Lng && p.Point.Lng < box.Right() && box.Bottom() <= p.Point.Lat && p.Point.Lat < box.Top() {
			ids = append(ids, id)
		}
	}
	area := func(id string) float64 { return planar.Area(r.boxes[id]) }
	slices.SortFunc(ids, func(a, b string) int { return cmp.Compare(area(a), area(b)) })
	return cmp.Or(geo.NewDistrictChain(ids...), geo.DistrictChain(p.District))
}

func (r *placesRig) district(p POI) string { return r.districts(p).Smallest() }

// scatterPOIs returns POIs around the centres, at positions that the store keeps exactly.
func scatterPOIs(random *rand.Rand, count int, spreadMeters float64, centers ...geo.Point) []POI {
	pois := make([]POI, count)
	for i := range pois {
		p := geo.Move(centers[random.IntN(len(centers))], random.NormFloat64()*spreadMeters, random.NormFloat64()*spreadMeters)
		pois[i] = POI{
			ID:    fmt.Sprintf("store-%07d", i),
			Name:  fmt.Sprintf("Corner Café %d", random.IntN(1e6)),
			Point: chunk.Record{Lat: chunk.Units(p.Lat), Lng: chunk.Units(p.Lng)}.Point(),
		}
	}
	return pois
}
