package poi

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/internal/testrig"
)

func TestMain(m *testing.M) { testrig.Main(m) }

const exportHeader = "\ufeffid,name,lat,lng,district\n"

// storeRig is a store whose helpers fail the test on any error.
type storeRig struct {
	*Store
	t testing.TB
}

func newStoreRig(t testing.TB, db *sqldb.DB) storeRig {
	store, err := OpenStore(t.Context(), db)
	if err != nil {
		t.Fatal(err)
	}
	return storeRig{store, t}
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
	return report
}

func (r storeRig) loadDistricts(file string) DistrictReport {
	r.t.Helper()
	report, err := r.ImportDistricts(r.t.Context(), strings.NewReader(file), DistrictOptions{})
	r.ok(err)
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

func (r storeRig) snapshot() storeState {
	r.t.Helper()
	state, err := r.state(r.t.Context())
	r.ok(err)
	return state
}

// versionsIn counts the versions that have rows in a table.
func (r storeRig) versionsIn(table string) (count int) {
	r.t.Helper()
	r.ok(r.db.GetContext(r.t.Context(), &count, "SELECT COUNT(DISTINCT version) FROM "+table))
	return count
}

func wantSame[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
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

func TestUnknownSetNamesTheOthers(t *testing.T) {
	eachStoreRig(t, func(t *testing.T, r storeRig) {
		_, err := r.Census(t.Context(), "shops")
		wantMentions(t, fmt.Sprint(err), `no such POI set "shops"`, "none has been imported")
		r.load(shopsCSV("a", 2), ImportOptions{Set: "Shops"})
		r.load(shopsCSV("a", 3), ImportOptions{Set: "007"})
		err = r.ExportPOIs(t.Context(), io.Discard, ExportOptions{Set: "shops"})
		if !errors.Is(err, ErrNoSet) {
			t.Errorf("got %v, want ErrNoSet", err)
		}
		wantMentions(t, fmt.Sprint(err), "007, Shops")
		sets, err := r.Sets(t.Context())
		r.ok(err)
		wantSame(t, "sets", sets, []Set{{"007", 3}, {"Shops", 2}})
	})
}

func TestRevisionsMoveWithImportsOnly(t *testing.T) {
	eachStoreRig(t, func(t *testing.T, r storeRig) {
		r.load(shopsCSV("a", 2), ImportOptions{Set: "s"})
		first := r.snapshot()
		wantSame(t, "dry run", r.load(shopsCSV("b", 5), ImportOptions{Set: "s", Append: true, DryRun: true}).Total, 7)
		_, err := r.ImportDistricts(t.Context(), strings.NewReader(squareFeature("a", 1, 1, 1)), DistrictOptions{DryRun: true})
		r.ok(err)
		wantSame(t, "state after dry runs", newStoreRig(t, r.db).snapshot(), first)

		wantSame(t, "added", r.loadDistricts(squareFeature("a", 1, 1, 1)).Added, 1)
		second := r.snapshot()
		r.load(shopsCSV("a", 2), ImportOptions{Set: "s"})
		last, err := r.revision(t.Context())
		r.ok(err)
		if first.Revision == 0 || second.Revision <= first.Revision || last <= second.Revision {
			t.Errorf("the revisions were %d, %d, %d", first.Revision, second.Revision, last)
		}
		wantSame(t, "districts' revisions",
			[]int64{first.DistrictsRevision, r.snapshot().DistrictsRevision}, []int64{0, second.Revision})
	})
}
