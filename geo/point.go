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
