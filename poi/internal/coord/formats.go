package coord

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/poi/internal/geojson"
)

// memberForm also takes what Python and JavaScript print for an object.
var memberForm = regexp.MustCompile(`(?i)(?:^|[^\pL])(lat|latitude|y|纬度|緯度|lng|lon|long|longitude|x|经度|經度)["']?\s*[:=]\s*(?:"([^"]*)"|'([^']*)'|([-+]?\d+(?:[.,]\d+)?(?:e[-+]?\d+)?°?(?:\s?[NSEWO]\b)?))([^\s,;&})\]]?)`)

// geometry reads a GeoJSON geometry.
func geometry(cell []byte) (pair Pair, isGeometry bool, err error) {
	if !bytes.Contains(cell, []byte(`"`)) {
		cell = bytes.ReplaceAll(cell, []byte("'"), []byte(`"`))
	}
	if !json.Valid(cell) {
		return Pair{}, false, nil
	}
	kind, position := geojson.Value(cell).Get("type").Text(), geojson.Value(cell).Get("coordinates")
	if !position.IsArray() && string(kind) != "GeometryCollection" {
		return Pair{}, false, nil
	}
	items := slices.Collect(position.Items())
	if string(kind) == "MultiPoint" && len(items) == 1 {
		items = slices.Collect(items[0].Items())
	} else if len(kind) > 0 && !bytes.EqualFold(kind, []byte("Point")) {
		return Pair{}, true, notAPoint(kind)
	}
	if len(items) < 2 {
		return Pair{}, true, errNotAPair
	}
	lng, hasLng := table.Number(items[0].Text())
	lat, hasLat := table.Number(items[1].Text())
	if !hasLat || !hasLng {
		return Pair{}, true, errNotAPair
	}
	return Pair{A: lat, B: lng, Basis: Standard}, true, nil
}

// named reads text that names one latitude and one longitude.
func (d Dialect) named(cell []byte) (pair Pair, isNamed bool, err error) {
	var lats, lngs [][]byte
	for _, member := range memberForm.FindAllSubmatch(cell, 3) {
		value := slices.Concat(member[2:]...)
		switch strings.ToLower(string(member[1])) {
		case "lat", "latitude", "y", "纬度", "緯度":
			lats = append(lats, value)
		default:
			lngs = append(lngs, value)
		}
	}
	if len(lats) != 1 || len(lngs) != 1 {
		return Pair{}, len(lats)+len(lngs) > 0, errNotAPair
	}
	if pair, err = d.halves(lats[0], lngs[0]); pair.Basis == Bare {
		pair.Basis = Named
	}
	return pair, true, err
}

var (
	wktForm   = regexp.MustCompile(`(?i)^(?:SRID=(\d+);\s*)?(?:MULTI)?POINT\s*(?:Z|M|ZM)?\s*\(+\s*([^\s(),]+)(?:\s*,\s*|\s+)([^\s(),]+)(?:\s+[^\s(),]+){0,2}\s*\)+$`)
	shapeForm = regexp.MustCompile(`(?i)^(?:SRID=\d+;\s*)?((?:MULTI)?(?:POINT|LINESTRING|POLYGON)|GEOMETRYCOLLECTION)\b`)
)

func wkt(cell []byte) (Pair, error) {
	parts := wktForm.FindSubmatch(cell)
	if parts == nil {
		return Pair{}, notAPoint(shapeForm.FindSubmatch(cell)[1])
	}
	lng, hasLng := table.Number(parts[2])
	lat, hasLat := table.Number(parts[3])
	if !hasLat || !hasLng {
		return Pair{}, errNotAPair
	}
	return Pair{A: lat, B: lng, Basis: Standard, System: string(bytes.TrimLeft(parts[1], "0"))}, nil
}

func notAPoint(kind []byte) error {
	return message.New("places:not_a_point", "is a %s and not one point; put its centre in its place, or import boundaries with import districts", table.Quote(kind))
}

var (
	// wkbForm is a point as PostGIS prints it: its kind, perhaps an SRID, x, y and perhaps a height.
	wkbForm = regexp.MustCompile(`^01010000(?:[08]0|[2aA]0([[:xdigit:]]{8}))([[:xdigit:]]{32})(?:[[:xdigit:]]{16})?$`)
	// addressedForm is how Socrata's portals write a place: an address, and below it "(lat, lng)".
	addressedForm = regexp.MustCompile(`[\r\n]\s*\((-?\d+\.\d+)°?, (-?\d+\.\d+)°?\)$`)
)

func wkb(cell []byte) (pair Pair, isWKB bool) {
	if !bytes.HasPrefix(cell, []byte("01010000")) {
		return Pair{}, false
	}
	parts := wkbForm.FindSubmatch(cell)
	if parts == nil {
		return Pair{}, false
	}
	raw, err := hex.DecodeString(string(parts[2]) + string(parts[1]))
	if err != nil {
		return Pair{}, false
	}
	pair = Pair{B: math.Float64frombits(binary.LittleEndian.Uint64(raw)), A: math.Float64frombits(binary.LittleEndian.Uint64(raw[8:])), Basis: Standard}
	if len(parts[1]) > 0 {
		pair.System = strconv.FormatUint(uint64(binary.LittleEndian.Uint32(raw[16:])), 10)
	}
	return pair, !math.IsNaN(pair.A+pair.B) && !math.IsInf(pair.A+pair.B, 0)
}

func (d Dialect) addressed(cell []byte) (pair Pair, isAddressed bool) {
	if !bytes.HasSuffix(cell, []byte(")")) {
		return Pair{}, false
	}
	parts := addressedForm.FindSubmatch(cell)
	if parts == nil {
		return Pair{}, false
	}
	pair, err := d.halves(parts[1], parts[2])
	pair.Basis = Named
	return pair, err == nil
}
