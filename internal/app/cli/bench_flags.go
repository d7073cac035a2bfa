package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/redrain/redrain/geo"
)

// arrivalRate is requests a second, and 0 for flat out.
type arrivalRate float64

func (r *arrivalRate) UnmarshalText(text []byte) error {
	if string(text) == "max" {
		*r = 0
		return nil
	}
	perSecond, err := strconv.ParseFloat(strings.TrimSuffix(string(text), "/s"), 64)
	if err != nil || perSecond <= 0 {
		return fmt.Errorf("%q is not a rate; write requests a second, as in 5000, or max", text)
	}
	*r = arrivalRate(perSecond)
	return nil
}

func (r arrivalRate) String() string {
	if r == 0 {
		return "flat out"
	}
	return grouped(strconv.FormatFloat(float64(r), 'f', -1, 64)) + " requests a second"
}

type centre geo.Point

func (c *centre) UnmarshalText(text []byte) error {
	lat, lng, _ := strings.Cut(string(text), ",")
	var latErr, lngErr error
	c.Lat, latErr = strconv.ParseFloat(strings.TrimSpace(lat), 64)
	c.Lng, lngErr = strconv.ParseFloat(strings.TrimSpace(lng), 64)
	if latErr != nil || lngErr != nil {
		return fmt.Errorf("%q is not a position; write lat,lng, as in 22.54,114.06", text)
	}
	return nil
}
