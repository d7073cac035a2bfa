package poifile

import (
	"fmt"
	"slices"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/poi/internal/heading"
)

const maxSystemSpellings = 100

// datumRank prefers, of coordinates in several datums, those in the stated
// one, and without one those that need the least converting.
func (l *layout) datumRank(column int) int {
	const unnamed = 10
	named, stated := l.meanings[column].Datum, l.options.Datum
	switch {
	case named == nil:
		return unnamed
	case stated == nil:
		return int(*named)
	case *named == *stated:
		return 0
	}
	return unnamed + 1 + int(*named)
}

func (l *layout) settleDatum() error {
	l.datum = l.options.Datum
	source := "--datum"
	for _, role := range []heading.Role{heading.Lat, heading.Lng, heading.Pair} {
		column := l.column[role]
		if column == absent {
			continue
		}
		if old := heading.OldDatumIn(l.headings[column]); old != "" && l.options.Datum == nil {
			return fmt.Errorf("%s names the datum %s, which can lie hundreds of metres off; convert the coordinates to WGS-84, or state another with --datum", l.label(column), old)
		}
		named := l.meanings[column].Datum
		if named == nil {
			continue
		}
		if l.datum != nil && *l.datum != *named {
			return conflict(l.label(column), *named, source, *l.datum)
		}
		if l.datum == nil {
			l.datum, source = named, l.label(column)
		}
	}
	if l.titleDatum != nil && !slices.ContainsFunc(l.meanings, func(m heading.Meaning) bool { return m.Datum != nil }) {
		if l.datum != nil && *l.datum != *l.titleDatum {
			return conflict("the title", *l.titleDatum, source, *l.datum)
		}
		l.datum = l.titleDatum
	}
	return nil
}

func conflict(source string, datum geo.Datum, otherSource string, other geo.Datum) error {
	return fmt.Errorf("%s says %s, but %s says %s; remove the one that is wrong, or choose other columns with --columns", source, datum, otherSource, other)
}

// Datum returns the datum that the options or the file state, if they do.
func (l *layout) Datum() *geo.Datum { return l.datum }

// rowDatum reads the system that a row names in one of its cells.
func (r *Reader) rowDatum(cells table.Row, role heading.Role, system []byte) (*geo.Datum, error) {
	if len(system) == 0 {
		return r.datum, nil
	}
	datum, known := r.systems[string(system)]
	if !known {
		if datum = heading.DatumOf(string(system)); len(r.systems) < maxSystemSpellings {
			r.systems[string(system)] = datum
		}
	}
	if datum == nil {
		return nil, r.bad(cells, role, "names a system other than wgs84, gcj02 and bd09; convert projected or other coordinates to WGS-84")
	}
	if r.datum != nil && *r.datum != *datum {
		return nil, conflict(fmt.Sprintf("%s %d, %s,", r.Unit(), cells.Line, r.label(r.column[role])), *datum, "--datum or the header", *r.datum)
	}
	return datum, nil
}
