package geojson

import (
	"regexp"
	"slices"
	"strings"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/table"
)

// likeWGS84 lists systems in degrees that lie within a metre or two of WGS-84:
// itself, ETRS89, NAD83, CGCS2000, SIRGAS and other national ones of their age.
const likeWGS84 = "84 83 4326 4979 4258 4937 4269 4152 4759 6318 4617 4490 4480 4283 7844 4167 4612 6668 4674 4170 " +
	"4171 4619 4737 3824 4148 6706 4686 6365 5340 4151 4081 4755 5252 wgs84 wgs1984 cgcs2000 etrs89 nad83"

var lastCode = regexp.MustCompile(`(?i)(?:^|epsg|crs)(?:.*\D)?(\d+)\W*$`)

// CRS is the system of coordinates that a file names, if any.
type CRS struct {
	Name  string
	Datum geo.Datum
}

// parseCRS refuses what is not in degrees on a datum that we can convert.
func parseCRS(crs Value) (CRS, error) {
	name := crs
	for _, inner := range [...]Value{crs.Get("properties").Get("href"), crs.Get("properties").Get("code"), crs.Get("properties").Get("name")} {
		if inner != nil {
			name = inner
		}
	}
	text := string(name.Text())
	word := table.Normalize(text)
	if code := lastCode.FindStringSubmatch(text); code != nil {
		word = code[1]
	}
	switch whole := table.Normalize(text); {
	case strings.Contains(whole, "gcj"):
		return CRS{text, geo.GCJ02}, nil
	case strings.Contains(whole, "bd09") && !strings.Contains(whole, "bd09mc"):
		return CRS{text, geo.BD09}, nil
	case whole == "" || slices.Contains(strings.Fields(likeWGS84), word):
		return CRS{text, geo.WGS84}, nil
	}
	return CRS{}, message.New("places:unknown_crs", "the file's crs is %s, which is projected, in metres, or on another datum than WGS-84; "+
		`export it as EPSG:4326, for example with "ogr2ogr -f GeoJSON -t_srs EPSG:4326 new.geojson FILE"`, table.Quote(name.Text()))
}

func (r *Reader) noteCRS(crs Value) error {
	if crs.IsNull() || string(crs) == r.crsAsWritten {
		return nil
	}
	named, err := parseCRS(crs)
	if err != nil {
		return err
	}
	if r.crs.Name != "" && named.Datum != r.crs.Datum {
		return message.New("places:two_datums", "the file names two datums, %s and %s; split it", r.crs.Datum, named.Datum)
	}
	r.crs, r.crsAsWritten = named, string(crs)
	return nil
}

// CRS returns the system that the file has named so far; it may name one after its
// features. GIS tools write WGS-84 by default, so that is weak evidence.
func (r *Reader) CRS() CRS { return r.crs }
