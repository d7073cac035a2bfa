package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"

	"github.com/redrain/redrain/geo"
)

// A demo keeps its data and its secret in a temporary folder, but its /play says
// where the city is, and signs guests in.

const guestPrefix = "guest-"

var demoStartPattern = regexp.MustCompile(`data-demo-lat="([-0-9.]+)" data-demo-lng="([-0-9.]+)"`)

// findDemo returns where a demo's guests start, or nil for any other server.
func findDemo(ctx context.Context, c *connection) *geo.Point {
	page, _ := c.get(ctx, "/play", "") // a deployment need not serve it
	match := demoStartPattern.FindSubmatch(page)
	if match == nil {
		return nil
	}
	lat, latErr := strconv.ParseFloat(string(match[1]), 64)
	lng, lngErr := strconv.ParseFloat(string(match[2]), 64)
	if latErr != nil || lngErr != nil {
		return nil
	}
	return &geo.Point{Lat: lat, Lng: lng}
}

func signInAsGuest(ctx context.Context, c *connection) (string, error) {
	r, err := c.exchange(ctx, c.site.appendPost(nil, "/play/demo/guest", "", "", nil))
	if err != nil {
		return "", err
	}
	var guest struct{ Token string }
	if json.Unmarshal(r.body, &guest) != nil || guest.Token == "" {
		return "", fmt.Errorf("the demo signs no guest in: it answers %d", r.status)
	}
	return guest.Token, nil
}
