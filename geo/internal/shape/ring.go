package shape

import (
	"math"
	"slices"

	"github.com/paulmach/orb"
)

// flatten returns a polygon's usable rings, closed and on one plane.
func flatten(polygon orb.Polygon) []orb.Ring {
	var rings []orb.Ring
	var middle float64
	for _, ring := range polygon {
		if len(ring) < 3 || slices.ContainsFunc(ring, offEarth) {
			continue
		}
		flat := unroll(append(slices.Clip(ring), ring[0]))
		center := flat.Bound().Center().X()
		if len(rings) == 0 {
			middle = center
		}
		// A hole may have been unrolled to the other side of 180° than its shell.
		turns := math.Round((middle - center) / 360)
		for i := range flat {
			flat[i][0] += 360 * turns
		}
		rings = append(rings, flat)
	}
	return rings
}

// offEarth allows longitudes to 360, which some files use in the Pacific.
func offEarth(p orb.Point) bool {
	return !(math.Abs(p.X()) <= 360 && math.Abs(p.Y()) <= 90.001)
}

// unroll lets each edge of a closed ring take the short way round the Earth.
func unroll(ring orb.Ring) orb.Ring {
	flat := slices.Clone(ring)
	turns, spansMap := 0.0, false
	for i := 1; i < len(ring); i++ {
		if step := ring[i].X() - ring[i-1].X(); math.Abs(step) > 180 {
			turns -= math.Round(step / 360)
			spansMap = spansMap || math.Abs(step) == 360
		}
		flat[i][0] += 360 * turns
	}
	bound := flat.Bound()
	switch {
	case spansMap && (turns != 0 || bound.Left() == bound.Right()):
		return ring // drawn along the map's rim, as Antarctica is
	case turns != 0:
		pole := math.Copysign(90, bound.Center().Y())
		return append(flat, orb.Point{flat[len(flat)-1].X(), pole}, orb.Point{flat[0].X(), pole}, flat[0])
	}
	return flat
}

// ringArea is the shoelace formula on an equal-area projection.
func ringArea(ring orb.Ring) float64 {
	height := func(p orb.Point) float64 { return math.Sin(p.Y() * math.Pi / 180) }
	area, previous := 0.0, height(ring[0])
	for i := 1; i < len(ring); i++ {
		current := height(ring[i])
		area += (ring[i].X() - ring[i-1].X()) * (previous + current)
		previous = current
	}
	return math.Abs(area)
}
