package geo

import (
	"fmt"
	"math"
	"strings"
)

// Datum is a system of coordinates. The three agree except where [InChina].
type Datum uint8

// The datums. WGS84 is the zero value.
const (
	WGS84 Datum = iota // GPS, and the world's maps
	GCJ02              // Amap, Tencent and WeChat
	BD09               // Baidu
)

// ParseDatum reads "wgs84", "gcj02" or "bd09", in any case. "" is WGS84.
func ParseDatum(name string) (Datum, error) {
	if name == "" {
		return WGS84, nil
	}
	for d := range BD09 + 1 {
		if strings.EqualFold(name, d.String()) {
			return d, nil
		}
	}
	return WGS84, fmt.Errorf("datum is %.40q, but must be wgs84, gcj02 or bd09", name)
}

// String returns the name that [ParseDatum] reads.
func (d Datum) String() string {
	switch d {
	case WGS84:
		return "wgs84"
	case GCJ02:
		return "gcj02"
	case BD09:
		return "bd09"
	}
	return fmt.Sprintf("Datum(%d)", uint8(d))
}

// MarshalText writes the datum's name.
func (d Datum) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText is [ParseDatum] for flags and JSON.
func (d *Datum) UnmarshalText(text []byte) error {
	parsed, err := ParseDatum(string(text))
	if err != nil {
		return err
	}
	*d = parsed
	return nil
}

// FromWGS84 returns p's coordinates in this datum.
func (d Datum) FromWGS84(p Point) Point {
	if d == WGS84 || !InChina(p) {
		return p
	}
	return d.shift(p)
}

// ToWGS84 undoes [Datum.FromWGS84], to a millimetre.
func (d Datum) ToWGS84(p Point) Point {
	if d == WGS84 || !nearChina(p) {
		return p
	}
	if unshifted := d.unshift(p); InChina(unshifted) {
		return unshifted
	}
	return p
}

func (d Datum) shift(p Point) Point {
	if d == BD09 {
		return gcj02ToBD09(wgs84ToGCJ02(p))
	}
	return wgs84ToGCJ02(p)
}

// unshift searches for the point that shifts to target: there is no formula.
// The shift varies so slowly that each step gains about two digits.
func (d Datum) unshift(target Point) Point {
	const maxSteps, closeDegrees = 8, 1e-7
	guess := target
	for range maxSteps {
		shifted := d.shift(guess)
		north, east := target.Lat-shifted.Lat, target.Lng-shifted.Lng
		guess = Point{guess.Lat + north, guess.Lng + east}
		if math.Abs(north)+math.Abs(east) < closeDegrees {
			break
		}
	}
	return guess
}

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
