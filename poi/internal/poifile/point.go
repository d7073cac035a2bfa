package poifile

import (
	"errors"
	"math"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/poi/internal/coord"
	"github.com/redrain/redrain/poi/internal/heading"
)

var errEmpty = errors.New("is empty; fill in the coordinate, or remove the row")

// pair reads a row's coordinates, or says in which column it cannot.
func (l *layout) pair(cells table.Row) (pair coord.Pair, at heading.Role, err error) {
	if column := l.column[heading.Pair]; column != absent {
		if len(cells.Cell(column)) == 0 {
			return pair, heading.Pair, errEmpty
		}
		pair, err = l.dialect.Pair(cells.Cell(column))
		return pair, heading.Pair, err
	}
	lat, err := l.angle(cells, heading.Lat)
	if err != nil {
		return pair, heading.Lat, err
	}
	lng, err := l.angle(cells, heading.Lng)
	if err != nil {
		return pair, heading.Lng, err
	}
	pair, err = coord.Join(lat, lng, l.basis)
	return pair, heading.Lat, err
}

func (l *layout) angle(cells table.Row, role heading.Role) (coord.Angle, error) {
	cell := cells.Cell(l.column[role])
	if len(cell) == 0 {
		return coord.Angle{}, errEmpty
	}
	angle, err := l.dialect.Angle(cell)
	switch h := &l.hemisphere[role]; {
	case err != nil || angle.Axis != coord.Unlettered:
		return angle, err
	case h.column != absent:
		return l.dialect.InHemisphere(angle.Degrees, string(cells.Cell(h.column)))
	case h.word != "":
		return l.dialect.InHemisphere(angle.Degrees, h.word)
	}
	return angle, nil
}

func (r *Reader) point(cells table.Row) (geo.Point, *geo.Datum, error) {
	pair, at, err := r.pair(cells)
	if err != nil {
		return geo.Point{}, nil, r.bad(cells, at, err.Error())
	}
	if pair.Basis == coord.Bare && !r.ordered {
		return geo.Point{}, nil, r.bad(cells, at, "does not tell latitude from longitude; "+orderAdvice)
	}
	p, swapped := geo.Point{Lat: pair.A, Lng: pair.B}, r.swapped[pair.Basis]
	if swapped {
		p = geo.Point{Lat: pair.B, Lng: pair.A}
	}
	if inLat, problem := rangeProblem(p); problem != "" {
		if at != heading.Pair && inLat == swapped {
			at = heading.Lng
		}
		return p, nil, r.bad(cells, at, problem)
	}
	system := []byte(pair.System)
	if len(system) == 0 {
		at, system = heading.System, cells.Cell(r.column[heading.System])
	}
	datum, err := r.rowDatum(cells, at, system)
	return p, datum, err
}

func rangeProblem(p geo.Point) (inLat bool, problem string) {
	switch lat, lng := math.Abs(p.Lat), math.Abs(p.Lng); {
	case lat <= 90 && lng <= 180 && (lat > 1e-7 || lng > 1e-7):
		return false, ""
	case lat <= 1e-7 && lng <= 1e-7:
		return true, "puts the point at (0, 0), which is what a failed address look-up leaves; fill in the real place"
	case isNines(lat) || isNines(lng):
		return isNines(lat), "is a placeholder for a missing value; fill in the real place"
	case lat > maxDegrees || lng > maxDegrees:
		return lat > maxDegrees, "is far too large for degrees; convert projected coordinates to WGS-84, or restore the decimal point"
	case lat > 90 && lat <= 180 && lng <= 90:
		return true, "is no latitude, but would be a longitude; the two look swapped, so swap them back"
	case lat > 90:
		return true, "is no latitude; write degrees from -90 to 90"
	}
	return false, "is no longitude; write degrees from -180 to 180"
}

func isNines(degrees float64) bool { return degrees == 999 || degrees == 9999 || degrees == 99999 }
