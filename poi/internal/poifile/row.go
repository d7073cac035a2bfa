package poifile

import (
	"fmt"
	"math"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/table"
)

const (
	maxIDBytes   = 128
	maxNameBytes = 1024
)

func (r *Reader) parse(cells table.Row) (row Row, err error) {
	row.Line = cells.Line
	if err := r.checkWidth(cells); err != nil {
		return Row{}, err
	}
	if row.Point, err = r.point(cells); err != nil {
		return Row{}, err
	}
	if row.ID, err = r.id(cells, roleID); err != nil {
		return Row{}, err
	}
	if row.District, err = r.id(cells, roleDistrict); err != nil {
		return Row{}, err
	}
	if row.Name, err = r.text(cells, roleName, maxNameBytes); err != nil {
		return Row{}, err
	}
	if len(row.ID) == 0 {
		row.ID, row.MadeID = r.ids.make(row.Name, row.Point), true
	}
	return row, nil
}

// checkWidth catches cells that a stray separator has pushed into the wrong
// columns. One at the very end of a row moves nothing.
func (r *Reader) checkWidth(cells table.Row) error {
	width := len(r.layout.first)
	if extra := len(cells.Cells) - width; extra <= 0 || extra == 1 && len(cells.Cell(width)) == 0 {
		return nil
	}
	return &BadRow{Line: cells.Line, Problem: fmt.Sprintf(
		"the row has %d cells where the first has %d; put quotation marks around text or numbers that hold the separator",
		len(cells.Cells), width)}
}

func (r *Reader) point(cells table.Row) (p geo.Point, err error) {
	if p.Lat, err = r.degrees(cells, roleLat); err != nil {
		return p, err
	}
	if p.Lng, err = r.degrees(cells, roleLng); err != nil {
		return p, err
	}
	const projected = "is far too large for degrees; convert projected coordinates to WGS-84, or restore the decimal point"
	switch lat, lng := math.Abs(p.Lat), math.Abs(p.Lng); {
	case lat > 360:
		return p, r.bad(cells, roleLat, projected)
	case lng > 360:
		return p, r.bad(cells, roleLng, projected)
	case lat > 90 && lat <= 180 && lng <= 90:
		return p, r.bad(cells, roleLat, "is no latitude, but would be a longitude; the two look swapped, so swap them back")
	case lat > 90:
		return p, r.bad(cells, roleLat, "is no latitude; write degrees from -90 to 90")
	case lng > 180:
		return p, r.bad(cells, roleLng, "is no longitude; write degrees from -180 to 180")
	case lat == 0 && lng == 0:
		return p, r.bad(cells, roleLat, "with longitude 0 is what a failed address look-up leaves; fill in the real place")
	}
	return p, nil
}

func (r *Reader) degrees(cells table.Row, use role) (float64, error) {
	cell := cells.Cell(r.layout.column[use])
	if len(cell) == 0 {
		return 0, r.bad(cells, use, "is empty; fill in the coordinate, or remove the row")
	}
	degrees, ok := table.Number(cell)
	if !ok {
		return 0, r.bad(cells, use, "is not a number; write decimal degrees, such as 31.2304")
	}
	return degrees, nil
}

func (r *Reader) id(cells table.Row, use role) ([]byte, error) {
	id, err := r.text(cells, use, maxIDBytes)
	if err != nil {
		return nil, err
	}
	for _, c := range id {
		if c < ' ' {
			return nil, r.bad(cells, use, "holds a tab or a line break; remove it")
		}
	}
	if table.IsRounded(id) {
		return nil, r.bad(cells, use, "is a long id that a spreadsheet has rounded; export the source again with the column formatted as text")
	}
	return id, nil
}

func (r *Reader) text(cells table.Row, use role, mostBytes int) ([]byte, error) {
	text := cells.Cell(r.layout.column[use])
	if r.guarded {
		text = table.Unguard(text)
	}
	if len(text) > mostBytes {
		return nil, r.bad(cells, use, fmt.Sprintf("has %d bytes; shorten it to %d", len(text), mostBytes))
	}
	for _, c := range text {
		if c < ' ' && c != '\t' && c != '\r' && c != '\n' {
			return nil, r.bad(cells, use, "holds a control character; remove it")
		}
	}
	return text, nil
}

func (r *Reader) bad(cells table.Row, use role, problem string) error {
	column := r.layout.column[use]
	return &BadRow{Line: cells.Line, Column: r.layout.label(column), Problem: table.Quote(cells.Cell(column)) + " " + problem}
}
