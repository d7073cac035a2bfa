package chunk

import (
	"math"

	"github.com/redrain/redrain/geo"
)

// UnitsPerDegree makes a unit of latitude about a centimetre.
const UnitsPerDegree = 1e7

// Record is one POI as it is stored.
type Record struct {
	ID, Name []byte
	District []byte // from the file's own column, not from a boundary
	Lat, Lng int32  // WGS-84, in units
}

// Point returns where the POI lies.
func (r Record) Point() geo.Point {
	return geo.Point{Lat: Degrees(r.Lat), Lng: Degrees(r.Lng)}
}

// Units rounds an angle of at most 180 degrees to whole units.
func Units(degrees float64) int32 { return int32(math.Round(degrees * UnitsPerDegree)) }

// Degrees is the inverse of Units.
func Degrees(units int32) float64 { return float64(units) / UnitsPerDegree }
