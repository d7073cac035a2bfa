package coord

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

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
