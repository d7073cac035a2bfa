package poifile

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"

	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/poi/internal/heading"
)

// The longest id and name of a POI.
const (
	MaxIDBytes   = 128
	MaxNameBytes = 1024
)

var (
	preciseForm = regexp.MustCompile(`^-?\d{1,3}[.,]\d{3,}$`)
	// pandas writes whole numbers so once their column has a gap.
	wholeForm = regexp.MustCompile(`^\d+\.0$`)
)

func (r *Reader) parse(cells table.Row) (row Row, err error) {
	row.Line = cells.Line
	if err := r.checkWidth(cells); err != nil {
		return Row{}, err
	}
	if row.Point, row.Datum, err = r.point(cells); err != nil {
		return Row{}, err
	}
	if row.ID, err = r.id(cells, heading.ID); err != nil {
		return Row{}, err
	}
	if row.District, err = r.id(cells, heading.District); err != nil {
		return Row{}, err
	}
	if whole, cut := bytes.CutSuffix(row.District, []byte(".0")); cut && !r.guarded && wholeForm.Match(row.District) {
		row.District = whole
	}
	if row.Name, err = r.text(cells, heading.Name, MaxNameBytes); err != nil {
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
	width := len(r.headings)
	if len(cells.Cells) < width && r.slipsInto != absent && preciseForm.Match(cells.Cell(r.slipsInto)) {
		return &BadRow{Line: cells.Line, Problem: fmt.Sprintf(
			"the row has %d cells where the first has %d, and a coordinate in %s; add the missing separator", len(cells.Cells), width, r.label(r.slipsInto))}
	}
	if extra := len(cells.Cells) - width; extra <= 0 || r.ragged || extra == 1 && len(cells.Cell(width)) == 0 {
		return nil
	}
	return &BadRow{Line: cells.Line, Problem: fmt.Sprintf(
		"the row has %d cells where the first has %d; put quotation marks around text or numbers that hold the separator",
		len(cells.Cells), width)}
}

// settleSlip finds the column into which a missing cell would pull the first coordinate.
func (l *layout) settleSlip() error {
	l.slipsInto = min(l.column[heading.Lat], l.column[heading.Lng]) - 1
	if l.ragged || l.slipsInto < 0 || l.holdsPrecise(l.slipsInto) {
		l.slipsInto = absent
	}
	return nil
}

// holdsPrecise asks only the rows that lack no cell. Without any, it may well.
func (l *layout) holdsPrecise(column int) bool {
	return slices.ContainsFunc(l.sample, func(row table.Row) bool {
		return len(row.Cells) >= len(l.headings) && preciseForm.Match(row.Cell(column))
	}) || !slices.ContainsFunc(l.sample, func(row table.Row) bool { return len(row.Cells) >= len(l.headings) })
}

func (r *Reader) id(cells table.Row, use heading.Role) ([]byte, error) {
	id, err := r.text(cells, use, MaxIDBytes)
	if err != nil {
		return nil, err
	}
	if len(id) > 2 && id[0] == '=' && id[1] == '"' && !r.guarded { // how CSV keeps Excel from touching an id
		id = bytes.TrimSuffix(id[2:], []byte(`"`))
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

func (r *Reader) text(cells table.Row, use heading.Role, mostBytes int) ([]byte, error) {
	text := cells.Cell(r.column[use])
	switch string(text) {
	case `\N`, "NULL", "#N/A": // how databases and spreadsheets write that there is none
		return nil, nil
	}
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

func (r *Reader) bad(cells table.Row, use heading.Role, problem string) error {
	column := r.column[use]
	value := cells.Cell(column)
	if use == heading.Pair { // indented JSON would show little but spaces
		value = bytes.Join(bytes.Fields(value), []byte(" "))
	}
	return &BadRow{Line: cells.Line, Column: r.label(column), Value: string(bytes.ToValidUTF8(value[:min(len(value), MaxNameBytes)], nil)), Problem: table.Quote(value) + " " + problem}
}
