package geo

import "math"

// GCJ-02 measures its offsets in metres on the Krasovsky ellipsoid.
const (
	krasovskyAxisMeters    = 6_378_245.0
	krasovskyEccentricity2 = 0.006693421622965943
)

func wgs84ToGCJ02(p Point) Point {
	northMeters, eastMeters := gcj02Offset(p.Lng-105, p.Lat-35)
	sinLat, cosLat := math.Sincos(p.Lat * radiansPerDegree)
	w := 1 - krasovskyEccentricity2*sinLat*sinLat
	normalRadius := krasovskyAxisMeters / math.Sqrt(w)
	meridianRadius := normalRadius * (1 - krasovskyEccentricity2) / w
	return Point{
		Lat: p.Lat + northMeters/meridianRadius/radiansPerDegree,
		Lng: p.Lng + eastMeters/(normalRadius*cosLat)/radiansPerDegree,
	}
}

// gcj02Offset is a polynomial plus waves, in degrees east and north of 35° N 105° E.
func gcj02Offset(x, y float64) (northMeters, eastMeters float64) {
	ripple := 20*wave(x, 1.0/3) + 20*wave(x, 1)
	northWaves := ripple + 20*wave(y, 2) + 40*wave(y, 6) + 160*wave(y, 24) + 320*wave(y, 60)
	eastWaves := ripple + 20*wave(x, 2) + 40*wave(x, 6) + 150*wave(x, 24) + 300*wave(x, 60)
	root := math.Sqrt(math.Abs(x))
	northMeters = -100 + 2*x + 3*y + 0.2*y*y + 0.1*x*y + 0.2*root + northWaves*2/3
	eastMeters = 300 + x + 2*y + 0.1*x*x + 0.1*x*y + 0.1*root + eastWaves*2/3
	return northMeters, eastMeters
}

// gcj02ToBD09 disturbs a point's polar coordinates and adds a constant.
func gcj02ToBD09(p Point) Point {
	const periodDegrees = 0.12
	length := math.Hypot(p.Lng, p.Lat) + 2e-5*wave(p.Lat, periodDegrees)
	angle := math.Atan2(p.Lat, p.Lng) + 3e-6*wave(p.Lng+periodDegrees/4, periodDegrees)
	sin, cos := math.Sincos(angle)
	return Point{Lat: length*sin + 0.006, Lng: length*cos + 0.0065}
}

func wave(degrees, periodDegrees float64) float64 {
	return math.Sin(degrees * (2 * math.Pi / periodDegrees))
}
