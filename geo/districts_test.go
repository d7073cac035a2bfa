package geo_test

import (
	"math"
	"slices"
	"testing"

	"github.com/paulmach/orb"

	"github.com/redrain/redrain/geo"
)

func locate(index *geo.Districts, districts []geo.District, p geo.Point) string {
	if i, ok := index.Locate(p); ok {
		return districts[i].ID
	}
	return ""
}

func box(west, south, east, north float64) orb.Ring {
	return orb.Ring{{west, south}, {east, south}, {east, north}, {west, north}, {west, south}}
}

func oddDistricts() []geo.District {
	district := func(id string, rings ...orb.Ring) geo.District {
		return geo.District{ID: id, Shape: orb.MultiPolygon{rings}}
	}
	return []geo.District{
		district("county", box(0, 0, 10, 10), box(4, 4, 6, 6)),
		district("town", box(1, 1, 2, 2)),
		district("twin of town", box(1, 1, 2, 2)),
		district("neighbour", box(10, 0, 30, 10)),
		district("clockwise and open", orb.Ring{{40, 0}, {40, 2}, {42, 2}, {42, 0}}),
		district("bow tie", orb.Ring{{50, 0}, {54, 2}, {54, 0}, {50, 2}, {50, 0}}),
		district("island as a hole", box(60, 0, 61, 1), box(63, 0, 64, 1)),
		district("across 180", box(178, -18, -178, -15), box(-179.5, -17, -179, -16)),
		district("past 180", box(179, 50, 185, 52)),
		{ID: "cut at 180", Shape: orb.MultiPolygon{{box(179, 65, 180, 66)}, {box(-180, 65, -179, 66)}}},
		district("arctic", orb.Ring{{0, 85}, {120, 85}, {-120, 85}, {0, 85}}),
		district("antarctic", box(-180, -90, 180, -80)),
		district("broken", orb.Ring{{70, 0}, {math.NaN(), 1}, {72, math.Inf(1)}}, orb.Ring{{70, 0}}, nil),
		district("flat", orb.Ring{{70, 0}, {71, 0}, {72, 0}}),
		{ID: "empty"},
	}
}

func TestLocate(t *testing.T) {
	forwards, backwards := oddDistricts(), oddDistricts()
	slices.Reverse(backwards)
	for _, districts := range [][]geo.District{forwards, backwards} {
		index := geo.NewDistricts(districts)
		for at, want := range map[[2]float64]string{
			{8, 8}: "county", {5, 5}: "", {1.5, 1.5}: "town", {5, 10}: "neighbour", {-1, 5}: "",
			{1, 41}: "clockwise and open", {1, 50.5}: "bow tie", {1, 53.5}: "bow tie", {1.8, 52}: "",
			{0.5, 63.5}: "island as a hole", {0.5, 62}: "",
			{-16, 179}: "across 180", {-16, 180}: "across 180", {-16, -178.5}: "across 180",
			{-16.5, -179.2}: "", {-16, 0}: "", {51, -176}: "past 180", {51, 179.5}: "past 180",
			{65.5, 180}: "cut at 180", {65.5, -180}: "cut at 180", {65.5, 179.5}: "cut at 180",
			{90, 0}: "arctic", {86, -60}: "arctic", {86, 180}: "arctic", {84, 10}: "",
			{-90, 0}: "antarctic", {-81, 77}: "antarctic", {0, 71}: "", {math.NaN(), 5}: "", {5, math.Inf(1)}: "",
		} {
			if got := locate(index, districts, geo.Point{Lat: at[0], Lng: at[1]}); got != want {
				t.Errorf("%v is in %q, want %q", at, got, want)
			}
		}
	}
}

func TestLocateWithoutDistricts(t *testing.T) {
	if _, ok := geo.NewDistricts(nil).Locate(geo.Point{}); ok {
		t.Error("found a district")
	}
}
