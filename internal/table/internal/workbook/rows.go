package workbook

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

// Row is a row that holds something. Its cells last until the next is read.
type Row struct {
	Line   int64 // the number in the sheet's margin
	Hidden bool
	Cells  [][]byte
}

// Rows streams one sheet.
type Rows struct {
	book     *Workbook
	in       *bufio.Reader
	asStored bool
	err      error

	cells        [][]byte
	text, stored []byte
}

// Rows starts at a sheet's first row.
func (w *Workbook) Rows(sheet string) (*Rows, error) { return w.rows(sheet, false) }

// Preview is Rows with numbers and dates spelled as they are stored, which is quicker.
func (w *Workbook) Preview(sheet string) (*Rows, error) { return w.rows(sheet, true) }

func (w *Workbook) rows(sheet string, asStored bool) (*Rows, error) {
	place, ok := w.places[sheet]
	if !ok {
		return nil, damaged(fmt.Errorf("sheet %q is missing", sheet))
	}
	return &Rows{book: w, in: bufio.NewReader(io.NewSectionReader(w.scratch.file, place.offset, place.length)), asStored: asStored}, nil
}

// Next returns the next row, or io.EOF.
func (r *Rows) Next() (Row, error) {
	if _, err := r.in.Peek(1); err != nil {
		return Row{}, err
	}
	row := Row{Line: int64(r.number()), Hidden: r.number() == 1}
	r.cells, r.text = r.cells[:0], r.text[:0]
	for count := r.number(); count > 0 && r.err == nil; count-- {
		column, start := r.number(), len(r.text)
		r.err = r.appendCell()
		r.cells = append(r.cells, make([][]byte, max(0, column-1-len(r.cells)))...)
		r.cells = append(r.cells, slices.Clip(r.text[start:]))
	}
	if r.err != nil {
		return Row{}, fmt.Errorf("read the scratch copy of the workbook: %w", r.err)
	}
	row.Cells = r.cells
	return row, nil
}

func (r *Rows) appendCell() (err error) {
	kind, style, length := cellKind(r.number()), r.number(), r.number()
	r.stored = slices.Grow(r.stored[:0], length)[:length]
	if kind == sharedCell {
		err = r.book.scratch.readShared(r.stored, r.number())
	} else {
		_, err = io.ReadFull(r.in, r.stored)
	}
	switch {
	case r.err != nil || err != nil:
		return cmp.Or(r.err, err)
	case kind == numberCell && !r.asStored:
		r.text = r.book.numbers.appendText(r.text, r.stored, style)
	case kind == dateCell && !r.asStored:
		r.text = appendDate(r.text, r.stored)
	default:
		r.text = append(r.text, r.stored...)
	}
	return err
}

func (r *Rows) number() int {
	n, err := binary.ReadUvarint(r.in)
	if errors.Is(err, io.EOF) { // which callers would take for the sheet's end
		err = io.ErrUnexpectedEOF
	}
	r.err = cmp.Or(r.err, err)
	return int(n) //nolint:gosec // it was an int when we wrote it
}
