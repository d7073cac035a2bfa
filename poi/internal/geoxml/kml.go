package geoxml

import (
	"cmp"
	"encoding/xml"
	"regexp"
	"slices"
	"strings"

	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/poi/internal/geojson"
	"github.com/redrain/redrain/poi/internal/heading"
)

// exportersID matches the ids that ArcGIS, GDAL, simplekml and others count anew in each export, and the one that 2bulu gives every pin.
var exportersID = regexp.MustCompile(`^((ID_|kml_|feat_|.+\.)?\d+|realPoint)$`)

func (r *Reader) placemark(start xml.StartElement) (*feature, error) {
	f, inDescription, id, datum := &feature{}, fields{}, attribute(start, "id"), ""
	if !exportersID.MatchString(id) {
		f.id = id
	}
	err := r.children(func(child xml.StartElement) (err error) {
		switch key := child.Name.Local; key {
		case "name", "address", "phoneNumber", "description":
			text, err := r.text()
			if key == "description" {
				text, inDescription = readHTML(text)
			}
			f.own.add(key, text)
			return err
		case "ExtendedData":
			return r.extendedData(f)
		case "OvCoordType": // Ovital's maps name each placemark's datum
			datum, err = r.text()
			f.own.add("datum", datum)
			return err
		}
		return r.geometry(f, child)
	})
	if err == nil && datum != "" && len(f.polygons) > 0 {
		err = r.noteDatum(datum)
	}
	f.dropRepeats(id)
	f.data = append(f.data, inDescription...)
	for _, folder := range slices.Backward(r.folders) {
		if folder.name != "" {
			f.own.add("folder", folder.name)
			break
		}
	}
	return f, err
}

// dropRepeats removes those of a placemark's own fields that only repeat its id or its data.
func (f *feature) dropRepeats(id string) {
	f.own = slices.DeleteFunc(f.own, func(own field) bool {
		switch own.key {
		case "name": // it would hide the data's name
			return own.text == id && slices.ContainsFunc(f.data, func(data field) bool { return strings.EqualFold(data.key, "name") })
		case "description": // My Maps lists all data there, which players would see although only the description was chosen
			return onlyLists(own.text, f.data)
		}
		return false
	})
}

// onlyLists reports whether a description holds nothing but entries of the data, in their order, as "key: value".
func onlyLists(description string, data fields) bool {
	unspaced := func(text string) string { return strings.Join(strings.Fields(text), "") }
	rest := unspaced(description)
	for _, entry := range data {
		if strings.HasPrefix(rest, unspaced(entry.key)) {
			value, _ := readHTML(entry.text)
			rest = strings.TrimPrefix(rest, unspaced(entry.key+":"+value))
		}
	}
	return rest == ""
}

// noteDatum keeps the one datum of a file's areas. Points have a column for theirs.
func (r *Reader) noteDatum(name string) error {
	datum := heading.DatumOf(name)
	if datum == nil || r.crs.Name != "" && r.crs.Datum != *datum {
		return message.New("places:other_area_system", "its coordinate system %s is unknown, or not that of the other areas; export them all in WGS-84", table.Quote([]byte(name)))
	}
	r.crs = geojson.CRS{Name: name, Datum: *datum}
	return nil
}

func (r *Reader) extendedData(f *feature) error {
	return r.children(func(child xml.StartElement) error {
		switch child.Name.Local {
		case "SchemaData":
			return r.extendedData(f)
		case "SimpleData":
			text, err := r.text()
			f.data.add(attribute(child, "name"), text)
			return err
		case "Data":
			var label, value string
			err := r.children(func(part xml.StartElement) (err error) {
				switch part.Name.Local {
				case "displayName":
					label, err = r.text()
				case "value":
					value, err = r.text()
				}
				return err
			})
			f.data.add(cmp.Or(attribute(child, "name"), label), value)
			return err
		}
		return r.leaves(child, f.data.add) // elements of the writer's own namespace
	})
}

// geometry reads an element if it is a geometry of the kind that is wanted.
func (r *Reader) geometry(f *feature, element xml.StartElement) error {
	switch name := element.Name.Local; name {
	case "MultiGeometry", "GeometryCollection":
		return r.children(func(part xml.StartElement) error { return r.geometry(f, part) })
	case "Point":
		tuples, err := r.coordinates()
		if tuples != "" {
			lng, lat := splitTuple(tuples)
			f.addPoint(lng, lat, tuples)
		}
		return err
	case "Polygon", "LinearRing", "LineString", "Track", "MultiTrack", "Model":
		if f.hasShape = true; r.kind == Areas && name == "Polygon" {
			return r.polygon(f)
		} else if r.kind == Areas && name == "LinearRing" {
			ring, err := r.ring()
			f.polygons = append(f.polygons, list([][]byte{ring}))
			return err
		}
	}
	return nil
}

// polygon takes several rings in one boundary, as Google Earth writes holes.
func (r *Reader) polygon(f *feature) error {
	var outer, inner [][]byte
	err := r.children(func(boundary xml.StartElement) error {
		rings := &outer
		if boundary.Name.Local == "innerBoundaryIs" {
			rings = &inner
		}
		return r.children(func(child xml.StartElement) error {
			if child.Name.Local != "LinearRing" {
				return nil
			}
			ring, err := r.ring()
			*rings = append(*rings, ring)
			return err
		})
	})
	for _, ring := range outer {
		f.polygons, inner = append(f.polygons, list(append([][]byte{ring}, inner...))), nil
	}
	return err
}

func (r *Reader) ring() ([]byte, error) {
	tuples, err := r.coordinates()
	if err != nil {
		return nil, err
	}
	ring := []byte("[")
	for tuple := range strings.FieldsSeq(tuples) {
		if len(ring) > 1 {
			ring = append(ring, ',')
		}
		lng, lat := splitTuple(tuple)
		var ok bool
		if ring, ok = appendPosition(ring, lng, lat); !ok {
			return nil, message.New("places:bad_tuple", "%s is not a position; write longitude,latitude with decimal points, and spaces between positions", table.Quote([]byte(tuple)))
		}
	}
	return append(ring, ']'), nil
}

// coordinates returns the tuples of a point or a ring, with one space between them and none inside.
func (r *Reader) coordinates() (string, error) {
	var tuples []byte
	err := r.children(func(child xml.StartElement) error {
		if child.Name.Local != "coordinates" {
			return nil
		}
		text, err := r.text()
		for word := range strings.FieldsSeq(text) {
			if len(tuples) > 0 && tuples[len(tuples)-1] != ',' && word[0] != ',' {
				tuples = append(tuples, ' ')
			}
			tuples = append(tuples, word...)
		}
		return err
	})
	return string(tuples), err
}

// splitTuple drops the altitude. It returns nothing for more than three values, as decimal commas make.
func splitTuple(tuple string) (lng, lat string) {
	lng, rest, _ := strings.Cut(tuple, ",")
	lat, altitude, _ := strings.Cut(rest, ",")
	if strings.Contains(tuple, " ") || strings.Contains(strings.TrimSuffix(altitude, ","), ",") {
		return "", ""
	}
	return lng, lat
}

// networkLink returns the address that a NetworkLink leads to.
func (r *Reader) networkLink() (link string, err error) {
	err = r.children(func(child xml.StartElement) error {
		if name := child.Name.Local; name != "Link" && name != "Url" {
			return nil
		}
		return r.leaves(child, func(name, text string) {
			if name == "href" {
				link = text
			}
		})
	})
	return link, err
}
