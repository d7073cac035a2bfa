package poifile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/poi/internal/geojson"
	"github.com/redrain/redrain/poi/internal/heading"
)

const (
	maxFeatureBytes = 16 << 20
	// Beyond freeKeys, a key gets a column only if its name has a role.
	freeKeys = 200
	maxKeys  = 16_384

	geometryColumn, featureIDColumn = 0, 1
)

// features presents JSON as a table, with a column for each key.
type features struct {
	reader   *geojson.Reader
	headings []string
	columns  map[string]int
	cells    [][]byte
}

func (r *Reader) startFeatures() error {
	r.features = &features{
		reader:   geojson.NewReader(r.file.Text(), maxFeatureBytes),
		headings: []string{"geometry", heading.FeatureID}, columns: map[string]int{},
	}
	r.next, r.ragged = r.features.next, true
	if err := r.takeSample(); err != nil {
		return err
	}
	if len(r.sample) == 0 {
		return errors.New("the file has no features, so nothing was imported; add one for each point")
	}
	r.setHeadings(r.features.headings)
	if len(r.values(geometryColumn)) > 0 && r.chosen[heading.Lat]+r.chosen[heading.Lng]+r.chosen[heading.Pair] == "" {
		r.chosen[heading.Pair] = "1"
	}
	if err := r.settle(); err != nil {
		return err
	}
	// GIS tools name WGS-84 unasked, so that does not lift the doubt about China.
	if crs := r.features.reader.CRS(); r.datum == nil && crs.Datum != geo.WGS84 {
		r.datum = &crs.Datum
	}
	return r.checkCRS()
}

func (r *Reader) checkCRS() error {
	switch crs := r.features.reader.CRS(); {
	case crs.Name == "" || r.datum == nil && crs.Datum == geo.WGS84 || r.datum != nil && *r.datum == crs.Datum:
		return nil
	case r.datum == nil:
		return fmt.Errorf("the file names its crs only after its features; import it with --datum %s", crs.Datum)
	default:
		return conflict("the file's crs", crs.Datum, "--datum", *r.datum)
	}
}

// followFeatures takes up keys and a crs that appear after the sample.
func (r *Reader) followFeatures(err error) error {
	if errors.Is(err, io.EOF) {
		return cmp.Or(r.checkCRS(), err)
	}
	if err != nil || len(r.features.headings) == len(r.headings) {
		return err
	}
	r.setHeadings(r.features.headings)
	return r.findLabels()
}

func (f *features) next() (table.Row, error) {
	feature, err := f.reader.Next()
	if err != nil {
		return table.Row{}, err
	}
	f.cells = append(f.cells[:0], make([][]byte, len(f.headings))...)
	f.cells[geometryColumn], f.cells[featureIDColumn] = feature.Geometry.Text(), bytes.TrimSpace(feature.ID.Text())
	for _, member := range feature.Properties {
		if key := string(member.Key); member.Value.IsObject() && (key == "tags" || key == "fields" || key == "attributes") {
			for inner := range member.Value.Members() {
				f.set(inner)
			}
		} else {
			f.set(member)
		}
	}
	return table.Row{Line: int64(feature.Number), Cells: f.cells}, nil
}

func (f *features) set(member geojson.Member) {
	column, known := f.columns[string(member.Key)]
	if !known {
		if len(f.columns) >= maxKeys {
			return
		}
		key := string(member.Key)
		if column = absent; len(f.headings) < freeKeys || heading.Read(key).Rank != [heading.Roles]int{} {
			column, f.headings, f.cells = len(f.headings), append(f.headings, key), append(f.cells, nil)
		}
		f.columns[key] = column
	}
	if column != absent {
		f.cells[column] = bytes.TrimSpace(member.Value.Text())
	}
}
