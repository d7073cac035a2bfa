package geojson

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
)

const convertAdvice = `convert it at mapshaper.org, or with "ogr2ogr -f GeoJSON -t_srs EPSG:4326 new.geojson FILE"`

var (
	// ErrNotGeoJSON says that a file is something else.
	ErrNotGeoJSON = errors.New("the file is not GeoJSON; " + convertAdvice)

	errTopoJSON = errors.New("the file is TopoJSON, not GeoJSON; " + convertAdvice)
	errEsri     = errors.New("the file is Esri JSON, not GeoJSON; ask the server for f=geojson, or " + convertAdvice)
)

// Feature is valid until the reader's next one. A bare geometry is a feature
// without properties, and any other object one whose members are its properties.
type Feature struct {
	Number, Line int // from 1
	ID           Value
	Properties   []Member
	Geometry     Value
}

// Place names the feature in a message.
func (f *Feature) Place() string { return fmt.Sprintf("feature %d, line %d", f.Number, f.Line) }

func (f *Feature) fill(members []Member) error {
	f.ID, f.Geometry, f.Properties = find(members, "id"), find(members, "geometry"), f.Properties[:0]
	kind, properties := find(members, "type").Text(), find(members, "properties")
	switch {
	case string(kind) == "Topology":
		return errTopoJSON
	case properties == nil && f.Geometry.IsObject() && find(members, "attributes") != nil && f.Geometry.Get("type") == nil:
		return errEsri
	case properties.IsObject() || bytes.EqualFold(kind, []byte("Feature")):
		f.Properties = slices.AppendSeq(f.Properties, properties.Members())
	case isGeometryType(kind) && f.Geometry == nil:
		f.Geometry = geometryOf(members)
	default:
		f.ID = nil
		for _, member := range members {
			if !member.is("geometry") {
				f.Properties = append(f.Properties, member)
			}
		}
	}
	return nil
}

func isGeometryType(kind []byte) bool {
	switch string(bytes.TrimPrefix(kind, []byte("Multi"))) {
	case "Point", "LineString", "Polygon", "GeometryCollection":
		return true
	}
	return false
}

func geometryOf(members []Member) Value {
	geometry := fmt.Appendf(nil, `{"type":%s`, find(members, "type"))
	for _, key := range [...]string{"coordinates", "geometries"} {
		if value := find(members, key); value != nil {
			geometry = fmt.Appendf(geometry, `,%q:%s`, key, value)
		}
	}
	return append(geometry, '}')
}

func find(members []Member, key string) Value {
	for _, member := range members {
		if member.is(key) {
			return member.Value
		}
	}
	return nil
}
