package shape

import "github.com/paulmach/orb"

const sketchSize = 32

// sketch is a raster over a shape's bound. A whole country's sketches fit in
// the processor's cache, which its vertices do not.
type sketch struct {
	perDegreeX, perDegreeY float64
	rows                   [sketchSize]struct{ edge, inside uint32 } // a bit for each column
}

// at takes a point in degrees from the bound's corner. It is sure unless an edge is near.
func (k *sketch) at(x, y float64) (inside, sure bool) {
	row, bit := k.rows[pixel(y*k.perDegreeY)], uint32(1)<<pixel(x*k.perDegreeX)
	return row.inside&bit != 0, row.edge&bit == 0
}

func pixel(position float64) int { return min(int(position), sketchSize-1) }

func (s *Shape) drawSketch(rings []orb.Ring) {
	k, corner := &s.sketch, s.bound.Min
	k.perDegreeX = sketchSize / max(s.bound.Right()-s.bound.Left(), 1e-9)
	k.perDegreeY = sketchSize / max(s.bound.Top()-s.bound.Bottom(), 1e-9)
	for _, ring := range rings {
		for i := range len(ring) - 1 {
			k.markEdge(ring[i].Bound().Extend(ring[i+1]), corner)
		}
	}
	for row := range sketchSize {
		s.fillSketchRow(row)
	}
}

func (k *sketch) markEdge(edge orb.Bound, corner orb.Point) {
	west, east := pixel((edge.Left()-corner.X())*k.perDegreeX), pixel((edge.Right()-corner.X())*k.perDegreeX)
	south, north := pixel((edge.Bottom()-corner.Y())*k.perDegreeY), pixel((edge.Top()-corner.Y())*k.perDegreeY)
	for row := south; row <= north; row++ {
		k.rows[row].edge |= uint32(uint64(2)<<east - uint64(1)<<west)
	}
}

// fillSketchRow casts one ray for each stretch of pixels between edges.
func (s *Shape) fillSketchRow(number int) {
	k, row := &s.sketch, &s.sketch.rows[number]
	y := min(s.bound.Bottom()+(float64(number)+0.5)/k.perDegreeY, s.bound.Top())
	inside, known := false, false
	for column := range sketchSize {
		if row.edge>>column&1 != 0 {
			known = false
			continue
		}
		if !known {
			inside, known = s.castRay(s.bound.Left()+(float64(column)+0.5)/k.perDegreeX, y), true
		}
		if inside {
			row.inside |= 1 << column
		}
	}
}
