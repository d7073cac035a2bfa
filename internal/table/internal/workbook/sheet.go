package workbook

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strconv"
)

// sheetCopier checks sheets, and writes their rows to the scratch file.
type sheetCopier struct {
	out          *scratch
	numbers      *numbers
	sharedBounds []uint32

	row  row
	cell cell
	// These count all sheets. Cells include the empty ones before a row's last.
	cells, textBytes int64
	unsavedFormulas  int
}

// row is the one that is being copied.
type row struct {
	line   int
	hidden bool
	// column is that of the last cell seen, from 1. Width is that of the last one kept.
	column, width   int
	kept, textBytes int
	encoded         []byte
}

// cell is a <c> as it stands in the file. Its buffers are used again for the next.
type cell struct {
	cellType, value, inline []byte
	style                   int
	hasFormula, hasInline   bool
}

func (c *sheetCopier) copySheet(s *scanner, name string) {
	c.row = row{encoded: c.row.encoded[:0]}
	refuse := func(problem string, limit int) {
		s.fail(fmt.Errorf("sheet %q, line %d: "+problem, name, c.row.line, limit))
	}
	for s.nextChild(1) {
		for isData := s.is("sheetData"); isData && s.next(2); {
			switch {
			case s.is("row"):
				c.startRow(s)
			case s.is("c"):
				c.readCell(s)
				c.keepCell()
			}
			switch {
			case c.row.line > maxRows:
				refuse("a sheet has at most %d rows; save the table as CSV", maxRows)
			case max(c.row.column, c.row.width) > maxColumns:
				refuse("the row has more than %d columns; delete those that are not needed", maxColumns)
			case c.row.textBytes > maxRowBytes:
				refuse("the row is longer than %d MiB; delete the columns that are not needed", maxRowBytes>>20)
			}
		}
	}
	c.endRow(s)
}

func (c *sheetCopier) startRow(s *scanner) {
	line, hidden := c.row.line+1, false
	for name, value := range s.attributes() {
		switch string(name) {
		case "r":
			if number, ok := wholeNumber(value); !ok {
				s.damage(fmt.Errorf("%.40q is no row number", value))
			} else if number > 0 {
				line = number
			}
		case "hidden":
			hidden, _ = strconv.ParseBool(string(value))
		}
	}
	if line != c.row.line { // else the row goes on
		c.endRow(s)
		c.row = row{line: line, hidden: hidden, encoded: c.row.encoded[:0]}
	}
}

func (c *sheetCopier) endRow(s *scanner) {
	r := &c.row
	if r.textBytes == 0 {
		return
	}
	c.cells, c.textBytes = c.cells+int64(r.width), c.textBytes+int64(r.textBytes)
	if c.cells > maxCells {
		s.fail(tooMany(maxCells, "cells, with the empty ones in its filled rows"))
	}
	if c.textBytes > maxTextBytes {
		s.fail(tooMany(maxTextBytes>>30, "GiB of text in its cells"))
	}
	hidden := 0
	if r.hidden {
		hidden = 1
	}
	s.fail(c.out.write(appendNumbers(c.out.out.AvailableBuffer(), max(r.line, 1), hidden, r.kept)))
	s.fail(c.out.write(r.encoded))
}

func (c *sheetCopier) readCell(s *scanner) {
	cell := &c.cell
	cell.cellType, cell.value, cell.style, cell.hasFormula, cell.hasInline = cell.cellType[:0], cell.value[:0], 0, false, false
	c.row.column++
	for name, value := range s.attributes() {
		switch string(name) {
		case "r":
			if column := columnOf(value); column > 0 {
				c.row.column = column
			} else if len(value) > 0 {
				s.damage(fmt.Errorf("%.40q names no cell", value))
			}
		case "s":
			cell.style, _ = wholeNumber(value)
		case "t":
			cell.cellType = append(cell.cellType[:0], value...)
		}
	}
	for depth := s.depth; s.next(depth); {
		switch string(s.name) {
		case "v":
			cell.value = s.appendText(cell.value[:0])
		case "is":
			cell.inline, cell.hasInline = appendRichText(cell.inline[:0], s), true
		case "f":
			cell.hasFormula = true
		}
	}
}

// keepCell adds the cell to its row, unless it has neither a value nor a formula.
func (c *sheetCopier) keepCell() {
	cell, r := &c.cell, &c.row
	kind, text, length, offset := textCell, cell.value, 0, 0
	switch string(cell.cellType) {
	case "s":
		kind, text = sharedCell, nil
		if i, ok := wholeNumber(bytes.TrimSpace(cell.value)); ok && i+1 < len(c.sharedBounds) {
			offset, length = int(c.sharedBounds[i]), int(c.sharedBounds[i+1]-c.sharedBounds[i])
		}
	case "inlineStr":
		if cell.hasInline {
			text = cell.inline
		}
	case "b":
		if word, ok := booleans[string(text)]; ok {
			text = word
		}
	case "d":
		kind = dateCell
	case "str", "e":
	default:
		kind = numberCell
		if len(bytes.TrimSpace(text)) > 0 {
			c.numbers.note(cell.style, text)
		} else if cell.hasFormula {
			c.unsavedFormulas++
		}
	}
	if length += len(text); length == 0 && !cell.hasFormula {
		return
	}
	// A cell that is out of order goes to the row's end, and overwrites none.
	r.width, r.kept, r.textBytes = max(r.column, r.width+1), r.kept+1, r.textBytes+length
	r.encoded = append(appendNumbers(r.encoded, r.width, int(kind), cell.style, length), text...)
	if kind == sharedCell {
		r.encoded = appendNumbers(r.encoded, offset)
	}
}

var booleans = map[string][]byte{"0": []byte("FALSE"), "1": []byte("TRUE")}

func appendNumbers(encoded []byte, numbers ...int) []byte {
	for _, n := range numbers {
		encoded = binary.AppendUvarint(encoded, uint64(n)) //nolint:gosec // none is negative
	}
	return encoded
}

// wholeNumber reads digits alone. Unlike strconv, it is as quick to refuse as to accept.
func wholeNumber(digits []byte) (n int, ok bool) {
	const beyondAllLimits = 100_000_000
	for _, digit := range digits {
		if digit < '0' || digit > '9' {
			return 0, false
		}
		n = min(10*n+int(digit-'0'), beyondAllLimits)
	}
	return n, len(digits) > 0
}

// columnOf returns the column, from 1, of a name such as AB12, or 0 if it has none.
func columnOf(name []byte) (column int) {
	for _, letter := range name {
		if lower := letter | 0x20; 'a' <= lower && lower <= 'z' {
			column = min(26*column+int(lower-'a'+1), maxColumns+1)
		} else if letter != '$' {
			break
		}
	}
	return column
}
