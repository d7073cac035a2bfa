package geo

import "math"

// The grid counts in whole 1e-7 degrees, "E7", so that every machine puts a
// point in the same cell.
const (
	e7PerDegree    = 10_000_000
	turnE7         = 360 * e7PerDegree
	rowHeightE7    = 18_000 // 200.15 m
	rowCount       = turnE7 / 2 / rowHeightE7
	equatorColumns = turnE7 / rowHeightE7
)

// Row is a band of cells that circles the Earth. Each row has its own number of columns,
// so a cell is about 200 m high and 195 to 211 m wide everywhere. The arithmetic uses
// integers only, in 1e-7 degrees (E7), and divisions round down:
//
//	row     = min((latE7 + 900,000,000) / 18,000, 99,999)
//	m       = 2 × row + 1 − 100,000
//	columns = 800,000 × (10¹⁰ − m²) / (4 × 10¹⁰ + m²)     about 200,000 × cos(lat)
//	column  = min(lngE7 + 1,800,000,000, 3,599,999,999) × columns / 3,600,000,000
type Row struct {
	Number  int // from 0 at the South Pole to 99,999 at the North Pole
	Columns int // from 3 at the poles to 200,000 at the equator
}

// RowAt returns the row of a latitude in 1e-7 degrees.
func RowAt(latE7 int32) Row { return NewRow(rowNumber(int64(latE7))) }

// NewRow returns the row with this number.
func NewRow(number int) Row {
	// Bhaskara's fraction is within 2% of the cosine and needs no floating point.
	const pole2 = rowCount * rowCount
	middle := int64(2*number + 1 - rowCount) // in half rows from the equator
	columns := equatorColumns * 4 * (pole2 - middle*middle) / (4*pole2 + middle*middle)
	return Row{Number: number, Columns: int(columns)}
}

// SouthE7 returns the latitude of the row's southern edge in 1e-7 degrees.
func (r Row) SouthE7() int32 { return int32(r.Number*rowHeightE7 - turnE7/4) }

// Column returns the cell of a longitude in 1e-7 degrees, counted east from 180°.
func (r Row) Column(lngE7 int32) int {
	return int(min(uint64(int64(lngE7)+turnE7/2), turnE7-1) * uint64(r.Columns) / turnE7)
}

func rowNumber(latE7 int64) int {
	return int(min(max((latE7+turnE7/4)/rowHeightE7, 0), rowCount-1))
}

// Window is a block of cells that covers a circle.
type Window struct {
	FirstRow, LastRow int
	westE7, eastE7    int32 // east is the lesser when the window spans 180°
}

// Window returns cells that hold every point within a radius of the origin.
func (o *Origin) Window(radiusMeters float64) Window {
	// A centimetre more covers all rounding.
	arc := min((radiusMeters+0.01)/earthRadiusMeters, math.Pi)
	w := Window{
		FirstRow: rowNumber(floorE7(o.point.Lat - arc/radiansPerDegree)),
		LastRow:  rowNumber(floorE7(o.point.Lat+arc/radiansPerDegree) + 1),
		westE7:   -turnE7 / 2,
		eastE7:   turnE7 / 2,
	}
	// The circle reaches asin(sin arc / cos lat) east and west, which the tangent
	// bounds from above. Close to a pole the window takes whole rows.
	if sine := arc / o.cosLat; sine < 0.8 {
		reach := sine / math.Sqrt(1-sine*sine) / radiansPerDegree
		w.westE7 = int32(floorE7(wrapDegrees(o.point.Lng - reach)))
		w.eastE7 = int32(floorE7(wrapDegrees(o.point.Lng + reach)))
	}
	return w
}

// LeastDistance returns a little less than the metres to the nearest point of a cell.
func (o *Origin) LeastDistance(row Row, column int) float64 {
	const halfRow = 0.5 * rowHeightE7 / e7PerDegree * radiansPerDegree
	width := 360 / float64(row.Columns)
	north := (float64(row.SouthE7())/e7PerDegree-o.point.Lat)*radiansPerDegree + halfRow // to the cell's middle
	east := wrapDegrees((float64(column)+0.5)*width - 180 - o.point.Lng)
	// The haversine formula, with each term at its least within the cell. A
	// cosine changes no faster than its angle, and x - x³/6 stays below sin x.
	cosLat := max(0, o.cosLat-math.Abs(north)-halfRow)
	halfNorth, halfEast := max(0, math.Abs(north)-halfRow)/2, max(0, math.Abs(east)-width/2)*radiansPerDegree/2
	halfNorth, halfEast = halfNorth*(1-halfNorth*halfNorth/6), halfEast*(1-halfEast*halfEast/6)
	return 2*earthRadiusMeters*math.Sqrt(halfNorth*halfNorth+o.cosLat*cosLat*halfEast*halfEast) - 0.01 // a centimetre covers all rounding
}

// Span is a run of cells in a row, from First to Last. It is empty when Last is the lesser.
type Span struct {
	First, Last int
}

// Spans returns the window's cells in one of its rows. The second span is
// empty unless the window spans 180°.
func (w Window) Spans(r Row) (Span, Span) {
	west, east := r.Column(w.westE7), r.Column(w.eastE7)
	if w.westE7 <= w.eastE7 {
		return Span{west, east}, Span{0, -1}
	}
	return Span{west, r.Columns - 1}, Span{0, min(east, west-1)}
}

func floorE7(degrees float64) int64 { return int64(math.Floor(degrees * e7PerDegree)) }
