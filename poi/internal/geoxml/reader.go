// Package geoxml reads KML placemarks and GPX waypoints one at a time, in flat memory.
// It hands them out as GeoJSON features, so that all formats pass the same checks.
//
// Elements are known by their local names, since writers disagree on namespaces.
// No link is followed, and no entity that a file defines is expanded.
package geoxml

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"

	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/poi/internal/geojson"
)

// Kind is what a caller wants of a file.
type Kind int

const (
	// Points leaves out lines and areas with a warning. A place without any shape has no geometry.
	Points Kind = iota
	// Areas hands out every feature, without a geometry unless it has a polygon.
	Areas
)

// Reader hands out the features of a file.
type Reader struct {
	scanner
	file    *table.File
	kind    Kind
	folders []folder // around the next element, outermost first
	place   geojson.Place
	crs     geojson.CRS

	handedOut  int
	shapes     int    // lines and areas that were left out
	firstShape string // the name of one
	links      int    // to other files
	firstLink  string
}

// folder is an open Folder or Document of KML.
type folder struct {
	name  string
	depth int
}

// NewReader reads a file for which IsMap is true, and refuses a feature of more than maxFeatureBytes.
func NewReader(file *table.File, kind Kind, maxFeatureBytes int) *Reader {
	return &Reader{scanner: newScanner(file.Text(), maxFeatureBytes), file: file, kind: kind}
}

// Next returns the next feature, or io.EOF after the last. Any error is final.
func (r *Reader) Next() (*geojson.Feature, error) {
	for {
		start, err := r.nextStart()
		if errors.Is(err, io.EOF) {
			return nil, cmp.Or(r.explainNothing(), io.EOF)
		} else if err != nil {
			return nil, err
		}
		r.place = geojson.Place{Number: r.place.Number + 1, Line: r.line()}
		f, err := r.feature(start)
		if err != nil {
			return nil, r.place.Wrap(err)
		}
		if r.kind == Areas || len(f.points) > 0 || !f.hasShape {
			r.handedOut++
			return f.asGeoJSON(r.place, r.kind), nil
		}
		r.shapes, r.firstShape = r.shapes+1, cmp.Or(r.firstShape, f.name())
	}
}

// CRS is empty unless the areas name their datum, which is no part of the standard.
func (r *Reader) CRS() geojson.CRS { return r.crs }

// Warnings are complete once the file has been read to its end.
func (r *Reader) Warnings() (warnings []message.Message) {
	if r.shapes > 0 {
		warnings = append(warnings, message.New("places:shapes_left_out", "lines, routes, tracks and areas are not points and were left out, %d in all, such as %s",
			r.shapes, table.Quote([]byte(r.firstShape))))
	}
	if r.links > 0 {
		warnings = append(warnings, message.New("places:links_left_out", "links to other maps were not followed, %d in all, such as %s; export and import those maps too",
			r.links, table.Quote([]byte(r.firstLink))))
	}
	return warnings
}

// explainNothing says why a file has given no feature, if that is known.
func (r *Reader) explainNothing() error {
	switch {
	case r.handedOut > 0:
		return nil
	case r.links > 0:
		return message.New("places:only_link", "the file holds no places, only a link to %s; export the map itself, "+
			`and in Google My Maps untick "Keep data up to date with network link KML"`, table.Quote([]byte(r.firstLink)))
	case r.shapes > 0 && r.isGPX():
		return message.New("places:only_tracks", "the file has only routes or tracks, and no waypoints; mark each place as a waypoint, and export it again")
	case r.shapes > 0:
		return message.New("places:only_shapes", "the file has only lines or areas, and no points; add a pin for each place, or import the areas as district boundaries")
	}
	return nil
}

func (r *Reader) isGPX() bool { return r.file.Form().Format == "gpx" }

// nextStart reads up to the start of a feature, and notes the folders and links on the way.
func (r *Reader) nextStart() (xml.StartElement, error) {
	for {
		r.renewBudget()
		token, err := r.token()
		if errors.Is(err, io.EOF) {
			err = r.nextText()
		}
		switch token := token.(type) {
		case xml.StartElement:
			if isFeature(token) {
				return token, nil
			}
			err = r.enter(token)
		case xml.EndElement:
			if last := len(r.folders) - 1; last >= 0 && r.folders[last].depth > r.depth {
				r.folders = r.folders[:last]
			}
		}
		if err != nil {
			return xml.StartElement{}, err
		}
	}
}

// nextText goes on to the next KML file in a KMZ file, or returns io.EOF.
func (r *Reader) nextText() error {
	if found, err := r.file.NextText(); !found {
		return cmp.Or(err, io.EOF)
	}
	r.scanner = newScanner(r.file.Text(), r.source.maxBytes)
	return nil
}

func isFeature(element xml.StartElement) bool {
	switch element.Name.Local {
	case "Placemark", "PhotoOverlay", "wpt", "rte", "trk":
		return true
	}
	return false
}

// enter handles an element outside the features. Unless it is read here, its children come next.
func (r *Reader) enter(element xml.StartElement) (err error) {
	switch last := len(r.folders) - 1; element.Name.Local {
	case "Folder", "Document":
		r.folders = append(r.folders, folder{depth: r.depth})
	case "name":
		if last >= 0 && r.folders[last].depth == r.depth-1 {
			r.folders[last].name, err = r.text()
		}
	case "NetworkLink":
		var link string
		link, err = r.networkLink()
		if !r.file.Holds(link) {
			r.links, r.firstLink = r.links+1, cmp.Or(r.firstLink, link)
		}
	}
	return err
}

func (r *Reader) feature(start xml.StartElement) (*feature, error) {
	switch start.Name.Local {
	case "Placemark", "PhotoOverlay":
		return r.placemark(start)
	case "wpt":
		return r.waypoint(start)
	}
	return r.track()
}
