package workbook

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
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

// Rows starts at a sheet's first row. With asStored, numbers and dates keep their stored spelling, which is quicker.
func (w *Workbook) Rows(sheet string, asStored bool) (*Rows, error) {
	extent, ok := w.extents[sheet]
	if !ok {
		return nil, damaged(fmt.Errorf("sheet %q is missing", sheet))
	}
	return &Rows{book: w, in: bufio.NewReader(io.NewSectionReader(w.scratch.file, extent.offset, extent.length)), asStored: asStored}, nil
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

// cachedBytes holds all shared strings of most workbooks, and saves a system call for each cell.
const cachedBytes = 16 << 20

// scratch is a file that holds the shared strings and then the rows that are
// not empty, sheet after sheet. All numbers in a row are unsigned varints:
//
//	row:  line, 1 if hidden, count of cells, cells
//	cell: column, kind, style, length, and then the text or, of a shared string, its offset
type scratch struct {
	file   *os.File
	out    *bufio.Writer
	size   int64
	cached []byte // the file's start
}

// cellKind says how a cell in the scratch file becomes text.
type cellKind int

const (
	textCell cellKind = iota
	sharedCell
	numberCell
	dateCell
)

func newScratch(dir string) (*scratch, error) {
	file, err := os.CreateTemp(dir, "workbook-*.cells")
	if err != nil {
		return nil, scratchError(err)
	}
	return &scratch{file: file, out: bufio.NewWriterSize(file, 64<<10)}, nil
}

func scratchError(err error) error {
	if err != nil {
		return fmt.Errorf("keep a scratch copy of the workbook: %w", err)
	}
	return nil
}

func (s *scratch) write(data []byte) error {
	n, err := s.out.Write(data)
	s.size += int64(n)
	return scratchError(err)
}

// finish ends the writing.
func (s *scratch) finish(sharedBytes int64) error {
	if err := s.out.Flush(); err != nil {
		return scratchError(err)
	}
	s.cached = make([]byte, min(sharedBytes, cachedBytes))
	_, err := s.file.ReadAt(s.cached, 0)
	return scratchError(err)
}

func (s *scratch) readShared(text []byte, offset int) error {
	if offset+len(text) <= len(s.cached) {
		copy(text, s.cached[offset:])
		return nil
	}
	_, err := s.file.ReadAt(text, int64(offset))
	return err
}

func (s *scratch) remove() error { return errors.Join(s.file.Close(), os.Remove(s.file.Name())) }
