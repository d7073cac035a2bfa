// Package boundary reads districts from GeoJSON, one feature at a time. Shapes
// are taken as they are, overlapping or not strictly valid; what cannot be a
// district is left out with a warning, and what is unclear refuses the file.
package boundary

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/poi/internal/chunk"
)

const (
	maxFeatures   = 200_000
	maxShapeBytes = 256 << 20 // some 50 million vertices
	skipsShown    = 20
)

// District is a boundary that is ready to be stored.
type District struct {
	ID, Name string
	Shape    []byte // from chunk.EncodeShape
}

// File is what a file holds.
type File struct {
	Districts                []District
	IDProperty, NameProperty string
	Skipped                  int
	Warnings                 []string
}

// candidate is a feature that waits until the file's properties are known.
type candidate struct {
	ids, names map[int]property
	shape      []byte // nil without an area
}

type reader struct {
	toWGS84            func(geo.Point) geo.Point
	idWords, nameWords vocabulary
	id, name           choice
	candidates         []candidate
	shapeBytes         int
	file               File
}

// Read reads a whole file, gzipped or not, and passes each vertex through toWGS84.
func Read(ctx context.Context, file io.Reader, toWGS84 func(geo.Point) geo.Point) (File, error) {
	text, err := table.Text(file)
	if err != nil {
		if errors.Is(err, table.ErrNotText) {
			err = errNotGeoJSON
		}
		return File{}, err
	}
	r := &reader{toWGS84: toWGS84, idWords: newVocabulary(idProperties), nameWords: newVocabulary(nameProperties)}
	if err := eachFeature(text, func(f feature) error { return cmp.Or(ctx.Err(), r.take(f)) }); err != nil {
		return File{}, err
	}
	if err := r.settle(); err != nil {
		return File{}, err
	}
	return r.file, nil
}

func (r *reader) take(f feature) error {
	polygons, err := f.Geometry.polygons()
	if err != nil {
		return fmt.Errorf("feature %d: %w", len(r.candidates)+1, err)
	}
	c := candidate{ids: r.idWords.pick(f), names: r.nameWords.pick(f)}
	if shape := toShape(polygons, r.toWGS84); len(shape) > 0 {
		c.shape = chunk.EncodeShape(shape)
		r.id.consider(c.ids)
		r.name.consider(c.names)
	}
	r.candidates, r.shapeBytes = append(r.candidates, c), r.shapeBytes+len(c.shape)
	if len(r.candidates) > maxFeatures || r.shapeBytes > maxShapeBytes {
		return fmt.Errorf("the file has more than %d features or %d MiB of packed vertices; simplify or split it", maxFeatures, maxShapeBytes>>20)
	}
	return nil
}
