package poifile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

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
	lines    []int // on which the sample's features start
	lastLine int
}

func (r *Reader) startFeatures() error {
	r.features = &features{
		reader:   geojson.NewReader(r.file.Text(), maxFeatureBytes),
		headings: []string{"geometry", heading.FeatureID}, columns: map[string]int{},
	}
	if path := r.features.reader.Unwrap(isPlace); path != "" {
		r.note("read the list %s, and left out what stands around it", table.Quote([]byte(path)))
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
	case crs.Datum == geo.WGS84:
		if note := fmt.Sprintf("the file's crs says wgs84, which GIS tools write unasked; it was read as %s, as stated", *r.datum); !slices.Contains(r.notes, note) {
			r.notes = append(r.notes, note)
		}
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
	if f.lastLine = feature.Line; len(f.lines) < maxSampleRows {
		f.lines = append(f.lines, feature.Line)
	}
	f.cells = append(f.cells[:0], make([][]byte, len(f.headings))...)
	f.cells[geometryColumn], f.cells[featureIDColumn] = geometryText(feature.Geometry), cellText(feature.ID)
	for _, member := range feature.Properties {
		if holdsColumns(member, feature.Properties) {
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
		f.cells[column] = cellText(member.Value)
	}
}

// StartLine returns the line on which the feature just read starts, or 0 in a table.
func (r *Reader) StartLine(number int64) int64 {
	switch f := r.features; {
	case f == nil:
		return 0
	case number <= int64(len(f.lines)):
		return int64(f.lines[number-1])
	default:
		return int64(f.lastLine)
	}
}
