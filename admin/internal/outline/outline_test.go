package outline_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/paulmach/orb"

	"github.com/redrain/redrain/admin/internal/outline"
	"github.com/redrain/redrain/internal/testrig"
	"github.com/redrain/redrain/poi"
)

func TestChinaStaysSmallAndWhole(t *testing.T) {
	file, err := os.Open(testrig.Corpus(t, "districts/china_districts_datav_2021.geojson.gz"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	districts, err := poi.ReadDistricts(t.Context(), file, poi.DistrictOptions{})
	if err != nil {
		t.Fatal(err)
	}
	atlas := outline.NewAtlas(districts)
	text, err := json.Marshal(atlas.Overview)
	if t.Log(len(text), "bytes"); err != nil || len(text) > 2<<20 || len(atlas.Overview) != len(districts) {
		t.Fatalf("%d of %d districts take %d bytes: %v", len(atlas.Overview), len(districts), len(text), err)
	}
	coarse := map[string]int{}
	for _, district := range atlas.Overview {
		if coarse[district.ID] = numbersOf(district); len(district.Rings) == 0 {
			t.Errorf("%s has vanished", district.Name)
		}
	}
	var before, after int
	for _, district := range atlas.Within(orb.Bound{Min: orb.Point{121.3, 31.1}, Max: orb.Point{121.6, 31.3}}) {
		before, after = before+coarse[district.ID], after+numbersOf(district)
	}
	if after <= 2*before {
		t.Errorf("Shanghai has %d numbers from close by, and %d from afar", after, before)
	}
}

func numbersOf(district outline.District) (count int) {
	for _, ring := range district.Rings {
		count += len(ring)
	}
	return count
}
