package poifile

import (
	"bytes"

	"github.com/redrain/redrain/poi/internal/geojson"
	"github.com/redrain/redrain/poi/internal/heading"
)

// isPlace reports whether a JSON object has coordinates of its own.
func isPlace(object geojson.Value) bool {
	var hasLat, hasLng bool
	for member := range object.Members() {
		rank, text := heading.Read(string(member.Key)).Rank, geometryText(member.Value)
		if rank[heading.Pair] > 0 && isPair(text) || member.Value.IsObject() && !bytes.ContainsRune(text, '[') && isFinePair(text) {
			return true
		}
		hasLat, hasLng = hasLat || rank[heading.Lat] > 0, hasLng || rank[heading.Lng] > 0
	}
	return hasLat && hasLng
}

// geometryText leaves out the viewport that Google puts beside a place's location.
func geometryText(geometry geojson.Value) []byte {
	if geometry.IsObject() && bytes.Contains(geometry, []byte(`"location"`)) {
		if location := geometry.Get("location"); location.IsObject() {
			return location
		}
	}
	return geometry.Text()
}

// cellText takes off the wrappings that services put around plain values: Amap's
// [] for none, MongoDB's {"$oid":…} and Google's {"text":…}.
func cellText(value geojson.Value) []byte {
	if (value.IsArray() || value.IsObject()) && len(bytes.TrimSpace(value[1:])) == 1 {
		return nil
	}
	for first := range value.Members() {
		if bytes.HasPrefix(first.Key, []byte("$")) || string(first.Key) == "text" && value.Get("languageCode") != nil {
			value = first.Value
		}
		break
	}
	return bytes.TrimSpace(value.Text())
}

// holdsColumns reports whether a member's own members are columns, as
// OpenStreetMap's tags are, and the centre that Overpass gives a building.
func holdsColumns(member geojson.Member, siblings []geojson.Member) bool {
	switch string(member.Key) {
	case "tags", "fields", "attributes":
		return member.Value.IsObject()
	case "center":
		kind := string(siblings[0].Value.Text())
		return member.Value.IsObject() && (kind == "way" || kind == "relation")
	}
	return false
}
