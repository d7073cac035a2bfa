package poifile

import (
	"bytes"
	"fmt"

	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/poi/internal/heading"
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
	if row.Point, row.Datum, err = r.point(cells); err != nil {
		return Row{}, err
	}
	if row.ID, err = r.id(cells, heading.ID); err != nil {
		return Row{}, err
	}
	if row.District, err = r.id(cells, heading.District); err != nil {
		return Row{}, err
	}
	if row.Name, err = r.text(cells, heading.Name, maxNameBytes); err != nil {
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
	if extra := len(cells.Cells) - width; extra <= 0 || r.ragged || extra == 1 && len(cells.Cell(width)) == 0 {
		return nil
	}
	return &BadRow{Line: cells.Line, Problem: fmt.Sprintf(
		"the row has %d cells where the first has %d; put quotation marks around text or numbers that hold the separator",
		len(cells.Cells), width)}
}

func (r *Reader) id(cells table.Row, use heading.Role) ([]byte, error) {
	id, err := r.text(cells, use, maxIDBytes)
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
	return &BadRow{Line: cells.Line, Column: r.label(column), Value: string(bytes.ToValidUTF8(value[:min(len(value), maxNameBytes)], nil)), Problem: table.Quote(value) + " " + problem}
}
