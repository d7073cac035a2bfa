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
