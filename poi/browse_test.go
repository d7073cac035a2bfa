package poi_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/internal/testrig"
	"github.com/redrain/redrain/poi"
)

// storeOfLattice has the set "lattice", in rows of a thousand points 0.001° apart.
func storeOfLattice(tb testing.TB, db *sqldb.DB, points int) *poi.Store {
	var file strings.Builder
	file.WriteString("id,name,lat,lng\n")
	for i := range points {
		fmt.Fprintf(&file, "p%07d,Shop %d,%.3f,%.3f\n", i, i, 30+float64(i/1000)/1000, 120+float64(i%1000)/1000)
	}
	store, err := poi.OpenStore(tb.Context(), db)
	if err == nil {
		_, err = store.ImportPOIs(tb.Context(), strings.NewReader(file.String()), poi.ImportOptions{Set: "lattice"})
	}
	if err != nil {
		tb.Fatal(err)
	}
	return store
}

func TestEditsAndAppendsLoseNothingOfEachOther(t *testing.T) {
	t.Parallel()
	testrig.EachDatabase(t, func(t *testing.T, db *sqldb.DB) {
		store := storeOfLattice(t, db, 100)
		var all sync.WaitGroup
		for i := range 4 {
			all.Go(func() {
				add := func(*poi.SamplePoint) (*poi.SamplePoint, error) {
					return &poi.SamplePoint{Name: "New", Lat: 30, Lng: 120}, nil
				}
				if err := store.Edit(t.Context(), "lattice", fmt.Sprintf("%c-edited", 'n'+i), add); err != nil {
					t.Error(err)
				}
			})
			all.Go(func() {
				file := strings.NewReader(fmt.Sprintf("id,name,lat,lng\nappended%d,New,30,120\n", i))
				if _, err := store.ImportPOIs(t.Context(), file, poi.ImportOptions{Set: "lattice", Append: true}); err != nil {
					t.Error(err)
				}
			})
		}
		all.Wait()
		found, err := store.Search(t.Context(), poi.Search{Set: "lattice", Limit: 1000})
		if err != nil || len(found) != 108 {
			t.Fatalf("found %d points: %v", len(found), err)
		}
		for i, p := range found[1:] {
			if p.ID <= found[i].ID {
				t.Errorf("%s follows %s", p.ID, found[i].ID)
			}
		}
	})
}

func TestCrowdsAreFewAndCountEveryPoint(t *testing.T) {
	t.Parallel()
	testrig.EachDatabase(t, func(t *testing.T, db *sqldb.DB) {
		sketch, err := storeOfLattice(t, db, 20_000).Sketch(t.Context(), "lattice", poi.Bounds{South: 0, West: 120.5, North: 90, East: 180})
		var counted int64
		for _, crowd := range sketch.Crowds {
			counted += crowd.Count
		}
		want := poi.Bounds{South: 30, West: 120.5, North: 30.019, East: 120.999}
		if err != nil || counted != 10_000 || len(sketch.Crowds) > 800 || len(sketch.Points) > 0 || sketch.Bounds != want {
			t.Errorf("%d crowds of %d points and %d alone, in %v: %v", len(sketch.Crowds), counted, len(sketch.Points), sketch.Bounds, err)
		}
	})
}

func BenchmarkBrowseAMillion(b *testing.B) {
	db, err := sqldb.OpenSQLite(b.Context(), b.TempDir()+"/places.db")
	if err != nil {
		b.Fatal(err)
	}
	defer db.Close()
	store := storeOfLattice(b, db, 1_000_000)
	measure := func(name string, do func() error) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := do(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	measure("sketch", func() error {
		_, err := store.Sketch(b.Context(), "lattice", poi.Bounds{North: 90, East: 180})
		return err
	})
	measure("search", func() error {
		_, err := store.Search(b.Context(), poi.Search{Set: "lattice", Text: "nowhere", Limit: 20})
		return err
	})
	measure("edit", func() error {
		return store.Edit(b.Context(), "lattice", "p0500000", func(old *poi.SamplePoint) (*poi.SamplePoint, error) { return old, nil })
	})
}

func TestASampleHoldsOnlyWantedPointsAndReachesThemAll(t *testing.T) {
	t.Parallel()
	store, err := poi.OpenStore(t.Context(), testrig.SQLite(t)())
	if err != nil {
		t.Fatal(err)
	}
	const shops = "id,lat,lng,district\na,1,1,in\nb,2,2,out\nc,3,3,in\nd,4,4,in\n"
	if _, err := store.ImportPOIs(t.Context(), strings.NewReader(shops), poi.ImportOptions{Set: "shops"}); err != nil {
		t.Fatal(err)
	}
	random, seen := rand.New(rand.NewPCG(1, 1)), map[geo.Point]bool{}
	for range 20 {
		sample, err := store.Sample(t.Context(), "shops", 2, random, func(district string) bool { return district == "in" })
		if err != nil || len(sample) != 2 || sample[0] == sample[1] || slices.Contains(sample, geo.Point{Lat: 2, Lng: 2}) {
			t.Fatalf("got %v, %v", sample, err)
		}
		seen[sample[0]], seen[sample[1]] = true, true
	}
	if len(seen) != 3 {
		t.Errorf("the samples held only %v", seen)
	}
}
