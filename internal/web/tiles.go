package web

import (
	"errors"
	"net/url"
	"regexp"
	"strings"
)

// Tiles is the source of the map's background images. The zero value is none.
type Tiles struct {
	// URL holds {z}, {x} and {y}.
	URL string `json:"url"`
	// Datum is "wgs84" or "gcj02".
	Datum       string `json:"datum"`
	Attribution string `json:"attribution"`
	// AttributionURL, if set, makes the credit a link.
	AttributionURL string `json:"attribution_url,omitempty"`
}

var plainOrigin = regexp.MustCompile(`^https?://[A-Za-z0-9.:\[\]-]+$`)

// Check refuses an address that no map could use.
func (t Tiles) Check() error {
	if t.URL == "" && (t.Attribution != "" || t.Datum == "gcj02") {
		return errors.New("--tiles-datum and --tiles-attribution describe the tiles of --tiles, which is missing")
	}
	if t.URL == "" {
		return nil
	}
	if strings.Contains(t.URL, "{s}") {
		return errors.New("the tiles' address has {s}; write one of the provider's subdomains in its place, such as a")
	}
	for _, part := range []string{"{z}", "{x}", "{y}"} {
		if !strings.Contains(t.URL, part) || len(t.Origins()) == 0 {
			return errors.New("the tiles' address must look like https://tiles.example.com/{z}/{x}/{y}.png")
		}
	}
	return nil
}

// Origins returns the host that a page must be allowed to load them from, if any.
func (t Tiles) Origins() []string {
	if origin, ok := OriginOf(t.URL); ok {
		return []string{origin}
	}
	return nil
}

// OriginOf returns a link's scheme and host, if a content security policy can name them.
func OriginOf(link string) (origin string, ok bool) {
	u, err := url.Parse(link)
	if err != nil {
		return "", false
	}
	origin = u.Scheme + "://" + u.Host
	return origin, plainOrigin.MatchString(origin)
}
