package geo_test

import (
	"fmt"

	"github.com/paulmach/orb"

	"github.com/redrain/redrain/geo"
)

func ExampleDistance() {
	shop := geo.Point{Lat: 52.52, Lng: 13.405}
	player := geo.Move(shop, 30, 40)
	fmt.Printf("%.0f m\n", geo.Distance(player, shop))
	// Output: 50 m
}

// Maps of mainland China show every place some hundred metres from where GPS has it.
func ExampleDatum_ToWGS84() {
	onMap := geo.Point{Lat: 31.2397, Lng: 121.4998}
	byGPS := geo.GCJ02.ToWGS84(onMap)
	fmt.Printf("%.3f, %.3f\n", byGPS.Lat, byGPS.Lng)
	// Output: 31.242, 121.495
}

func ExampleDistricts_Locate() {
	square := func(west, south, side float64) orb.MultiPolygon {
		return orb.MultiPolygon{{{{west, south}, {west + side, south}, {west + side, south + side}, {west, south + side}}}}
	}
	all := []geo.District{{ID: "city", Shape: square(13, 52, 1)}, {ID: "old-town", Shape: square(13.4, 52.5, 0.1)}}
	if i, ok := geo.NewDistricts(all).Locate(geo.Point{Lat: 52.52, Lng: 13.405}); ok {
		fmt.Println(all[i].ID)
	}
	// Output: old-town
}
