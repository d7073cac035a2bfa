package poifile

import (
	"bytes"

	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/poi/internal/geojson"
	"github.com/redrain/redrain/poi/internal/geoxml"
	"github.com/redrain/redrain/poi/internal/heading"
)

// addressAdvice is needed often: Google My Maps exports no coordinates for the places that it found by address.
const addressAdvice = "addresses alone cannot be imported, so place each pin by hand, or open the file in Google Earth Pro and save it again"

// startMap starts on KML or GPX.
func (r *Reader) startMap() error {
	err := r.startFeatures(geoxml.NewReader(r.file, geoxml.Points, maxFeatureBytes))
	if err != nil && message.Of(err).Code == "places:no_coordinates" {
		return message.New("places:all_unplaced", "the file's places have no coordinates; "+addressAdvice)
	}
	return err
}

// explainUnplaced names a placemark without coordinates, or with unreadable ones, since a map shows no numbers or cells.
func (r *Reader) explainUnplaced(cells table.Row, fault error) error {
	if !r.file.IsMap() || r.column[heading.Pair] != geometryColumn {
		return fault
	}
	name := table.Quote(cells.Cell(r.column[heading.Name]))
	if geometry := geojson.Value(cells.Cell(geometryColumn)); len(geometry) > 0 {
		for written := range geometry.Get("coordinates").Items() {
			if bytes.HasPrefix(written, []byte(`"`)) { // as geoxml hands out what is no position
				return &BadRow{Line: cells.Line, Problem: message.New("places:bad_pin", "%s is at %s, which is not a longitude and a latitude in degrees, with decimal points", name, table.Quote(written.Text()))}
			}
		}
		return fault
	}
	return &BadRow{Line: cells.Line, Problem: message.New("places:unplaced", "%s has no coordinates; "+addressAdvice, name)}
}
