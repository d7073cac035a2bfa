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
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"

	"github.com/redrain/redrain/cache"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/internal/testrig"
	"github.com/redrain/redrain/poi/internal/chunk"
	"github.com/redrain/redrain/poi/internal/poitest"
	"github.com/redrain/redrain/poi/internal/store"
)

func TestMain(m *testing.M) { testrig.Main(m, Schema()) }

const exportHeader = "\ufeffid,name,lat,lng,district\n"

// storeRig is a store whose helpers fail the test on any error.
type storeRig struct {
	*Store
	db *sqldb.DB
	t  testing.TB
}

func newStoreRig(t testing.TB, db *sqldb.DB) storeRig {
	store, err := OpenStore(t.Context(), db)
	if err != nil {
		t.Fatal(err)
	}
	return storeRig{store, db, t}
}

func eachStoreRig(t *testing.T, test func(*testing.T, storeRig)) {
	testrig.EachDatabase(t, func(t *testing.T, db *sqldb.DB) { test(t, newStoreRig(t, db)) })
}

func (r storeRig) ok(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r storeRig) load(file string, options ImportOptions) ImportReport {
	r.t.Helper()
	report, err := r.ImportPOIs(r.t.Context(), strings.NewReader(file), options)
	r.ok(err)
	wantSame(r.t, "the warnings that have a code", poitest.Texts(report.Notices), append([]string(nil), report.Warnings...))
	return report
}

func (r storeRig) loadDistricts(file string) DistrictReport {
	r.t.Helper()
	report, err := r.ImportDistricts(r.t.Context(), strings.NewReader(file), DistrictOptions{})
	r.ok(err)
	wantSame(r.t, "the warnings that have a code", poitest.Texts(report.Notices), append([]string(nil), report.Warnings...))
	return report
}

// exported returns the rows of a set's export, without the header.
func (r storeRig) exported(options ExportOptions) string {
	r.t.Helper()
	var out strings.Builder
	r.ok(r.ExportPOIs(r.t.Context(), &out, options))
	rows, hasHeader := strings.CutPrefix(out.String(), exportHeader)
	if !hasHeader {
		r.t.Fatalf("the export starts with %.40q", rows)
	}
	return rows
}

func (r storeRig) rows(set string) string { r.t.Helper(); return r.exported(ExportOptions{Set: set}) }

func (r storeRig) census(set string) map[string]int64 {
	r.t.Helper()
	counts, err := r.Census(r.t.Context(), set)
	r.ok(err)
	return counts
}

func (r storeRig) snapshot() store.State {
	r.t.Helper()
	state, err := r.stored.State(r.t.Context())
	r.ok(err)
	return state
}

// versionsIn counts the versions that have rows in a table.
func (r storeRig) versionsIn(table string) (count int) {
	r.t.Helper()
	r.ok(r.db.GetContext(r.t.Context(), &count, "SELECT COUNT(DISTINCT version) FROM "+table))
	return count
}

// withClock returns the store as another process sees it.
func (r storeRig) withClock(now func() time.Time) *Store {
	stored, err := store.Open(r.t.Context(), r.db, now)
	r.ok(err)
	return &Store{stored: stored}
}

// execSQL changes the tables behind the store's back.
func execSQL(t testing.TB, db *sqldb.DB, statement string) {
	t.Helper()
	err := db.Write(t.Context(), func(tx *sqldb.Tx) error {
		_, err := tx.ExecContext(t.Context(), statement)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func wantSame[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := gocmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func wantMentions(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

// shopsCSV lists shops in a scrambled order; 40,000 of them fill three chunks.
func shopsCSV(prefix string, count int) string {
	var file strings.Builder
	file.WriteString("id,name,lat,lng\n")
	for i := range count {
		n := i * 7919 % count
		fmt.Fprintf(&file, "%s-%08d,Corner Café and Bakery %d,48.%06d,2.%06d\n", prefix, n, n*31, n*37%1_000_000, n*91%1_000_000)
	}
	return file.String()
}

func squareFeature(id string, west, south, side float64) string {
	return fmt.Sprintf(`{"type":"Feature","properties":{"id":%q,"name":"District %[1]s"},"geometry":{"type":"Polygon","coordinates":`+
		`[[[%[2]g,%[3]g],[%[4]g,%[3]g],[%[4]g,%[5]g],[%[2]g,%[5]g],[%[2]g,%[3]g]]]}}`, id, west, south, west+side, south+side)
}

func featureCollection(features ...string) string {
	return `{"type":"FeatureCollection","features":[` + strings.Join(features, ",") + "]}"
}

// placesRig is a real store and builder, beside a plain copy of what was imported.
type placesRig struct {
	t     testing.TB
	store *Store
	db    *sqldb.DB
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
	r := &placesRig{t: t, store: store, db: db, dir: t.TempDir(), sets: map[string][]POI{}, boxes: map[string]orb.Bound{}}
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
