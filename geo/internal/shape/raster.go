package shape

import "github.com/paulmach/orb"

const rasterSize = 32

// raster is a coarse bitmap over a shape's bound. A whole country's rasters fit in
// the processor's cache, which its vertices do not.
type raster struct {
	perDegreeX, perDegreeY float64
	rows                   [rasterSize]struct{ edge, inside uint32 } // a bit for each column
}

// at takes a point in degrees from the bound's corner. It is sure unless an edge is near.
func (r *raster) at(x, y float64) (inside, sure bool) {
	row, bit := r.rows[pixel(y*r.perDegreeY)], uint32(1)<<pixel(x*r.perDegreeX)
	return row.inside&bit != 0, row.edge&bit == 0
}

func pixel(position float64) int { return min(int(position), rasterSize-1) }

func (s *Shape) drawRaster(rings []orb.Ring) {
	r, corner := &s.raster, s.bound.Min
	r.perDegreeX = rasterSize / max(s.bound.Right()-s.bound.Left(), 1e-9)
	r.perDegreeY = rasterSize / max(s.bound.Top()-s.bound.Bottom(), 1e-9)
	for _, ring := range rings {
		for i := range len(ring) - 1 {
			r.markEdge(ring[i].Bound().Extend(ring[i+1]), corner)
		}
	}
	for row := range rasterSize {
		s.fillRasterRow(row)
	}
}

func (r *raster) markEdge(edge orb.Bound, corner orb.Point) {
	west, east := pixel((edge.Left()-corner.X())*r.perDegreeX), pixel((edge.Right()-corner.X())*r.perDegreeX)
	south, north := pixel((edge.Bottom()-corner.Y())*r.perDegreeY), pixel((edge.Top()-corner.Y())*r.perDegreeY)
	for row := south; row <= north; row++ {
		r.rows[row].edge |= uint32(uint64(2)<<east - uint64(1)<<west)
	}
}

// fillRasterRow casts one ray for each stretch of pixels between edges.
func (s *Shape) fillRasterRow(number int) {
	r, row := &s.raster, &s.raster.rows[number]
	y := min(s.bound.Bottom()+(float64(number)+0.5)/r.perDegreeY, s.bound.Top())
	inside, known := false, false
	for column := range rasterSize {
		if row.edge>>column&1 != 0 {
			known = false
			continue
		}
		if !known {
			inside, known = s.castRay(s.bound.Left()+(float64(column)+0.5)/r.perDegreeX, y), true
		}
		if inside {
			row.inside |= 1 << column
		}
	}
}
