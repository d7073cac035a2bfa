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

	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/poi/internal/chunk"
	"github.com/redrain/redrain/poi/internal/geojson"
)

const (
	maxFeatures     = 200_000
	maxFeatureBytes = 128 << 20
	maxHeldBytes    = 256 << 20 // some 50 million vertices
	skipsShown      = 20
)

// Options settle what a file leaves open.
type Options struct {
	IDProperty, NameProperty string
	Encoding                 string
	LatitudeFirst            bool
}

// District is a boundary in the file's own datum.
type District struct {
	ID, Name string
	Shape    []byte // from chunk.EncodeShape
}

// File is what a file holds.
type File struct {
	Districts                []District
	IDProperty, NameProperty string
	CRS                      geojson.CRS
	Skipped                  int
	Warnings                 []string
}

// candidate is a feature that waits until the file's properties are known.
type candidate struct {
	place string
	shape []byte // nil without an area
}

type reader struct {
	options    Options
	properties *properties
	id, name   *column // nil if the file has none
	candidates []candidate
	areas      []int // the candidates that have a shape
	shapeBytes int
	file       File
}

// Read reads a whole file, gzipped or not.
func Read(ctx context.Context, file io.Reader, options Options) (_ File, err error) {
	opened, err := open(file, options.Encoding)
	if err != nil {
		return File{}, err
	}
	defer func() { err = errors.Join(err, opened.Close()) }()
	r := &reader{options: options, properties: newProperties(options)}
	features := geojson.NewReader(opened.Text(), maxFeatureBytes)
	if err := r.takeAll(ctx, features); err != nil {
		return File{}, err
	}
	r.file.CRS, r.file.Warnings = features.CRS(), message.Texts(opened.Warnings())
	if err := r.settle(); err != nil {
		return File{}, err
	}
	return r.file, nil
}

func (r *reader) takeAll(ctx context.Context, features *geojson.Reader) error {
	for {
		f, err := features.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		if err := r.take(f); err != nil {
			return fmt.Errorf("%s: %w", f.Place(), err)
		}
	}
}

func (r *reader) take(f *geojson.Feature) error {
	outline := outline{latitudeFirst: r.options.LatitudeFirst}
	if err := cmp.Or(outline.add(f.Geometry), r.properties.add(len(r.candidates), f)); err != nil {
		return err
	}
	c := candidate{place: f.Place()}
	if len(outline.shape) > 0 {
		c.shape = chunk.EncodeShape(outline.shape)
		r.areas = append(r.areas, len(r.candidates))
	}
	r.candidates, r.shapeBytes = append(r.candidates, c), r.shapeBytes+len(c.shape)
	if len(r.candidates) > maxFeatures || r.shapeBytes+r.properties.heldBytes > maxHeldBytes {
		return fmt.Errorf("the file has more than %d features or %d MiB of packed vertices, ids and names; simplify or split it", maxFeatures, maxHeldBytes>>20)
	}
	return nil
}
