package page

import (
	"net/url"
	"slices"
	"strings"

	"github.com/redrain/redrain/internal/web"
)

// maxImageOrigins keeps the content security policy within the headers that proxies allow.
const maxImageOrigins = 50

// pictureSource returns where the console loads a campaign's picture from. It
// returns "" for any other relative link, which only the operator's own app can follow.
func pictureSource(link string) string {
	if name, uploaded := strings.CutPrefix(link, web.PicturesPath); uploaded {
		return Root + "/pictures/" + url.PathEscape(name)
	}
	if _, ok := web.OriginOf(link); !ok {
		return ""
	}
	return link
}

// AllowPictures lets the page load from the hosts of a campaign's links.
func (v *Visit) AllowPictures(links ...string) {
	for _, link := range links {
		if origin, ok := web.OriginOf(link); ok && !slices.Contains(v.imageOrigins, origin) && len(v.imageOrigins) < maxImageOrigins {
			v.imageOrigins = append(v.imageOrigins, origin)
		}
	}
}

// TileFlags returns the tiles that this node was started with.
func (v *Visit) TileFlags() web.Tiles { return v.site.options.Tiles }

// loadTiles reads the database and not a generation, so that the very next page shows a new choice.
func (v *Visit) loadTiles() error {
	if !v.Actor.MayView() {
		return nil
	}
	choice, err := v.MapTiles.Choice(v.Ctx, v.Actor)
	v.Tiles = choice.Tiles(v.TileFlags())
	return err
}

// protect sets the page's headers, and allows the images that it is known to show so far.
func (v *Visit) protect() {
	web.Protect(v.W.Header(), slices.Concat(v.Tiles.Origins(), v.imageOrigins)...)
}
