package geo

import (
	"fmt"
	"math"
)

// Point is a position in degrees north and east.
type Point struct {
	Lat, Lng float64
}

// Check reports a coordinate that is not finite or out of range, and names it.
func (p Point) Check() error {
	if err := checkDegrees("lat", p.Lat, 90); err != nil {
		return err
	}
	return checkDegrees("lng", p.Lng, 180)
}

func checkDegrees(field string, degrees, limit float64) error {
	if math.IsNaN(degrees) || math.Abs(degrees) > limit {
		return fmt.Errorf("%s is %v, but must be a number from %v to %v", field, degrees, -limit, limit)
	}
	return nil
}

const (
	earthRadiusMeters = 6_371_008.8
	radiansPerDegree  = math.Pi / 180

	// Below this many radians, three terms of a series give a sine or an
	// arcsine to the last bit. Nearby spends most of its arithmetic there.
	smallAngle = 0.002
)

// Distance returns the metres between two points along a great circle.
func Distance(a, b Point) float64 {
	origin := NewOrigin(a)
	return origin.Distance(b)
}

// Origin is a point prepared for measuring to many others.
type Origin struct {
	point          Point
	sinLat, cosLat float64
}

// NewOrigin prepares p.
func NewOrigin(p Point) Origin {
	sinLat, cosLat := math.Sincos(p.Lat * radiansPerDegree)
	return Origin{point: p, sinLat: sinLat, cosLat: cosLat}
}

// Distance returns exactly what [Distance] does from the origin to p.
func (o *Origin) Distance(p Point) float64 {
	north := (p.Lat - o.point.Lat) * radiansPerDegree
	east := wrapDegrees(p.Lng-o.point.Lng) * radiansPerDegree
	if math.Abs(north) > smallAngle || math.Abs(east) > smallAngle {
		return o.farDistance(p, north, east)
	}
	halfNorth, halfEast := smallSin(north/2), smallSin(east/2)
	// The cosine of p's latitude, by the formula for a sum of angles.
	cosLat := o.cosLat*(1-2*halfNorth*halfNorth) - o.sinLat*smallSin(north)
	haversine := halfNorth*halfNorth + o.cosLat*math.Abs(cosLat)*halfEast*halfEast
	return 2 * earthRadiusMeters * smallAsin(math.Sqrt(haversine))
}

func (o *Origin) farDistance(p Point, north, east float64) float64 {
	halfNorth, halfEast := math.Sin(north/2), math.Sin(east/2)
	haversine := halfNorth*halfNorth + o.cosLat*math.Cos(p.Lat*radiansPerDegree)*halfEast*halfEast
	return 2 * earthRadiusMeters * math.Asin(math.Sqrt(min(haversine, 1)))
}

func smallSin(x float64) float64 { return x + x*x*x*(-1.0/6+x*x*(1.0/120)) }

func smallAsin(x float64) float64 { return x + x*x*x*(1.0/6+x*x*(3.0/40)) }

// Move returns where one arrives who sets out from p in the direction of the
// two offsets and walks their combined length along a great circle.
func Move(p Point, northMeters, eastMeters float64) Point {
	meters := math.Hypot(northMeters, eastMeters)
	if meters == 0 {
		return p
	}
	sinLat, cosLat := math.Sincos(p.Lat * radiansPerDegree)
	sinArc, cosArc := math.Sincos(meters / earthRadiusMeters)
	north, east := sinArc*northMeters/meters, sinArc*eastMeters/meters
	// A unit vector with p's meridian at y = 0. Arctangents of it stay exact at the poles.
	x, y, z := cosLat*cosArc-sinLat*north, east, sinLat*cosArc+cosLat*north
	return Point{
		Lat: math.Atan2(z, math.Hypot(x, y)) / radiansPerDegree,
		Lng: wrapDegrees(p.Lng + math.Atan2(y, x)/radiansPerDegree),
	}
}

// wrapDegrees brings a longitude, or a difference of two, into [-180, 180].
func wrapDegrees(degrees float64) float64 {
	switch {
	case degrees > 180:
		return degrees - 360
	case degrees < -180:
		return degrees + 360
	}
	return degrees
}
