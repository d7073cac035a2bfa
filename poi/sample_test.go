package poi_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/testrig"
	"github.com/redrain/redrain/poi"
)

func TestASampleHoldsOnlyWantedPointsAndReachesThemAll(t *testing.T) {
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
