package main

import (
	"fmt"
	"math"
	"strings"
)

const (
	countyRows, countyColumns = 40, 75
	verticesPerSide           = 64
)

// counties returns GeoJSON of 3,000 districts with winding borders, which tile the land of the cities.
func counties() string {
	var features []string
	for i := range countyRows * countyColumns {
		features = append(features, fmt.Sprintf(
			`{"type":"Feature","properties":{"id":"d%d","name":"County %[1]d"},"geometry":{"type":"Polygon","coordinates":[[%s]]}}`,
			i, countyRing(float64(i%countyColumns), float64(i/countyColumns))))
	}
	return `{"type":"FeatureCollection","features":[` + strings.Join(features, ",") + `]}`
}

// countyRing walks round a square of the tiling. The bends depend only on the position, so neighbours agree.
func countyRing(x, y float64) string {
	vertices := []string{countyVertex(x, y)}
	for _, side := range [][2]float64{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
		for range verticesPerSide {
			x, y = x+side[0]/verticesPerSide, y+side[1]/verticesPerSide
			vertices = append(vertices, countyVertex(x, y))
		}
	}
	return strings.Join(vertices, ",")
}

func countyVertex(x, y float64) string {
	const margin, bend = 1, 0.05 // degrees
	lng := west - margin + x*(east-west+2*margin)/countyColumns + bend*math.Sin(17*y)
	lat := south - margin + y*(north-south+2*margin)/countyRows + bend*math.Sin(19*x)
	return "[" + degrees(lng) + "," + degrees(lat) + "]"
}
