package poifile

import (
	"bytes"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/poi/internal/coord"
)

const (
	maxSampleRows  = 20_000
	maxSampleBytes = 8 << 20
	cellOverhead   = 24
	// probeRows of the sample tell what a column holds.
	probeRows = 60
)

// takeSample reads ahead, so that the first rows can settle how all are read.
func (r *Reader) takeSample() error {
	for size := 0; len(r.sample) < maxSampleRows && size < maxSampleBytes; {
		row, err := r.next()
		if errors.Is(err, io.EOF) {
			r.next = func() (table.Row, error) { return table.Row{}, io.EOF }
			return nil
		} else if err != nil {
			return err
		}
		text, cells := bytes.Join(row.Cells, nil), make([][]byte, len(row.Cells))
		size += len(text) + cellOverhead*len(cells)
		for i, cell := range row.Cells {
			cells[i], text = text[:len(cell):len(cell)], text[len(cell):]
		}
		r.sample = append(r.sample, table.Row{Line: row.Line, Cells: cells})
	}
	return nil
}

// values returns the first cells of a column that are not blank.
func (l *layout) values(column int) (values [][]byte) {
	for _, row := range l.sample {
		if cell := row.Cell(column); len(cell) > 0 {
			if values = append(values, cell); len(values) == probeRows {
				break
			}
		}
	}
	return values
}

// mostly reports whether a column has values, and at least half of them fit.
func (l *layout) mostly(column int, fits func([]byte) bool) bool {
	values := l.values(column)
	return len(values) > 0 && len(values) <= 2*len(slices.DeleteFunc(slices.Clone(values), func(cell []byte) bool { return !fits(cell) }))
}

func (l *layout) columnsWhere(fits func(column int) bool) (columns []int) {
	for column := range l.headings {
		if fits(column) {
			columns = append(columns, column)
		}
	}
	return columns
}

// anyDialect reads a cell's shape before the file's dialect is known.
func anyDialect() coord.Dialect { return coord.Dialect{SignOfO: 1} }

func isAngle(cell []byte) bool {
	_, err := anyDialect().Angle(cell)
	return err == nil
}

// isFineAngle tells a coordinate from a count or an id.
func isFineAngle(cell []byte) bool {
	angle, err := anyDialect().Angle(cell)
	return err == nil && math.Abs(angle.Degrees) <= 180 && (angle.Degrees != math.Trunc(angle.Degrees) || bytes.ContainsAny(cell, ".°"))
}

func isPair(cell []byte) bool {
	_, err := anyDialect().Pair(cell)
	return err == nil
}

// isFinePair tells two coordinates from one with a decimal comma, or a date.
func isFinePair(cell []byte) bool {
	p, err := anyDialect().Pair(cell)
	isFine := p.A != math.Trunc(p.A) && p.B != math.Trunc(p.B) || bytes.Count(cell, []byte(".")) == 2
	switch {
	case err != nil:
		return false
	case p.Basis == coord.Named:
		return cell[0] != '[' // a list of places is no place
	}
	return p.Basis == coord.Standard || isFine && !isAngle(cell)
}

func firstCell(row table.Row) []byte {
	return row.Cell(slices.IndexFunc(row.Cells, func(cell []byte) bool { return len(cell) > 0 }))
}

func countCells(row table.Row, fits func([]byte) bool) (count int) {
	for _, cell := range row.Cells {
		if len(cell) > 0 && fits(cell) {
			count++
		}
	}
	return count
}
