package poi

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/redrain/redrain/cache"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/internal/testrig"
)

func importTownShops(r *placesRig) {
	r.importSet("shops", []POI{
		{ID: "00123", Name: "In town", District: "ignored", Point: geo.Point{Lat: 48.15, Lng: 4.15}},
		{ID: "Abc", Name: "In the county", Point: geo.Point{Lat: 48.5, Lng: 4.5}},
		{ID: "abc", Name: "By its column", District: "abroad", Point: geo.Point{Lat: 50, Lng: 4.5}},
		{ID: "无", Name: "Nowhere", Point: geo.Point{Lat: 50, Lng: 4.6}},
	})
}

func importTownBoxes(r *placesRig) {
	r.importBox("county", 4, 48, 5, 49)
	r.importBox("town", 4.1, 48.1, 4.2, 48.2)
	r.importBox("empty", 6, 48, 7, 49)
}

func TestIndexFindsPOIsAndDistricts(t *testing.T) {
	t.Parallel()
	testrig.EachDatabase(t, func(t *testing.T, db *sqldb.DB) {
		r := newPlacesRigOn(t, db)
		importTownBoxes(r)
		importTownShops(r)
		ix := r.build().index
		for i, district := range []string{"town", "county", "abroad", ""} {
			want := r.sets["shops"][i]
			want.District = district
			if got, ok := ix.Find("shops", want.ID); !ok || got != want {
				t.Errorf("found %+v, want %+v", got, want)
			}
		}
		for _, missing := range [][2]string{{"shops", "123"}, {"shops", ""}, {"Shops", "abc"}} {
			if got, ok := ix.Find(missing[0], missing[1]); ok {
				t.Errorf("%q finds %+v", missing, got)
			}
		}
		if stats, _ := ix.TableStats("shops"); stats.Keys != 4 {
			t.Errorf("the table has %+v", stats)
		}
		checkTownDistricts(t, ix)
	})
}

func checkTownDistricts(t *testing.T, ix *Index) {
	if got := ix.DistrictsOf("shops"); !slices.Equal(got, []string{"abroad", "county", "town"}) {
		t.Errorf("the set lies in %q", got)
	}
	for id, want := range map[string]string{"town": "Name of town", "empty": "Name of empty", "abroad": "abroad", "ignored": "", "": ""} {
		if got, ok := ix.DistrictName(id); got != want || ok != (want != "") {
			t.Errorf("%q is named %q, %v", id, got, ok)
		}
	}
	for p, want := range map[geo.Point]string{{Lat: 48.15, Lng: 4.15}: "town", {Lat: 48.5, Lng: 6.5}: "empty", {Lat: 50, Lng: 4.5}: ""} {
		if got, ok := ix.DistrictAt(p); got != want || ok != (want != "") {
			t.Errorf("%v is in %q, %v", p, got, ok)
		}
	}
}

func TestDistrictsOrPOIsMayComeFirst(t *testing.T) {
	t.Parallel()
	var results []map[string]string
	for _, order := range [][]func(*placesRig){{importTownBoxes, importTownShops}, {importTownShops, importTownBoxes}} {
		r := newPlacesRig(t)
		order[0](r)
		r.build()
		order[1](r)
		view, hashes := r.build(), map[string]string{}
		checkTownDistricts(t, view.index)
		for _, name := range view.generation.Names() {
			hashes[name] = view.hash(name)
		}
		delete(hashes, sourcesSegment)
		results = append(results, hashes)
	}
	if !maps.Equal(results[0], results[1]) {
		t.Errorf("the segments differ: %v", results)
	}
}

func TestOpenIndexTakesOverWhatIsUnchanged(t *testing.T) {
	t.Parallel()
	r := newPlacesRig(t)
	importTownBoxes(r)
	importTownShops(r)
	before := r.build().index
	r.importSet("other", scatterPOIs(rand.New(rand.NewPCG(1, 1)), 1, 10, geo.Point{Lat: 48, Lng: 4}))
	after := r.build().index
	if after.districts != before.districts || after.setsByID["shops"] != before.setsByID["shops"] || after.layers[0].grid != before.layers[0].grid {
		t.Error("an unchanged segment was opened again")
	}
	checkTownDistricts(t, after)
}

// fixedPart builds one empty segment, and knows no database.
type fixedPart struct{ name, segment string }

func (p fixedPart) Name() string                           { return p.name }
func (fixedPart) Revision(context.Context) (string, error) { return "fixed", nil }

func (p fixedPart) Build(_ context.Context, build *cache.Build) (string, error) {
	out, err := build.Create(p.segment)
	if err == nil {
		_, err = out.Finish()
	}
	return "fixed", err
}

func TestAnIndexWithoutPlacesIsEmpty(t *testing.T) {
	t.Parallel()
	r := newPlacesRig(t)
	for _, part := range []cache.Part{r.store.Part(), fixedPart{"catalog", "catalog"}} {
		r.start(part)
		ix := r.build().index
		_, found := ix.Find("shops", "abc")
		_, located := ix.DistrictAt(geo.Point{})
		_, named := ix.DistrictName("town")
		hits := new(Searcher).Nearby(ix, Query{RadiusMeters: 5000, Limit: 1})
		if found || located || named || len(hits) > 0 || len(ix.DistrictsOf("shops")) > 0 {
			t.Errorf("the index of %s is not empty", part.Name())
		}
	}
}

func TestAnotherLayoutIsRefusedRatherThanServedEmpty(t *testing.T) {
	t.Parallel()
	r := newPlacesRig(t)
	r.start(fixedPart{"places", "places/v0/base"})
	if err := r.cache.Refresh(t.Context()); err == nil {
		t.Error("the generation is served")
	}
}
