package table

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
)

const maxColumns = 16384 // as in Excel

var (
	errOpenQuote  = errors.New("a quotation mark is never closed; close it, or double it if it is part of the text")
	errStrayQuote = errors.New("text follows a closing quotation mark; double each mark that is part of the text")
	errTooWide    = fmt.Errorf("the row has more than %d columns", maxColumns)
)

// csvParser cuts rows into cells without allocating. Unlike encoding/csv, it
// takes a lone CR for a line end, and takes a stray quotation mark for text
// only where that cannot swallow other cells.
type csvParser struct {
	separator byte
	quote     byte
	cells     [][]byte
	lines     int64  // that the last row covers
	unescaped []byte // backs the cells that had doubled quotation marks
}

// split is a bufio.SplitFunc that leaves the row's cells in p.
func (p *csvParser) split(data []byte, atEOF bool) (advance int, row []byte, err error) {
	p.cells, p.lines, p.unescaped = p.cells[:0], 1, p.unescaped[:0]
	if len(data) == 0 {
		return 0, nil, nil
	}
	for at := 0; len(p.cells) < maxColumns; at++ {
		cell, size, err := p.cell(data[at:], atEOF)
		if err != nil {
			return 0, nil, fmt.Errorf("column %d: %w", len(p.cells)+1, err)
		}
		p.cells = append(p.cells, unwrap(trim(cell)))
		switch at += size; {
		case at < len(data) && data[at] == p.separator:
		case at+1 >= len(data) && !atEOF: // a CR may yet be followed by LF
			return 0, nil, nil
		case bytes.HasPrefix(data[at:], []byte("\r\n")):
			return at + 2, data[:at], nil
		default:
			return min(at+1, len(data)), data[:at], nil
		}
	}
	return 0, nil, errTooWide
}

// cell reads up to a separator, a line end or the end of data.
func (p *csvParser) cell(data []byte, atEOF bool) (cell []byte, size int, err error) {
	open := p.skipSpaces(data, 0)
	if open == len(data) || data[open] != p.quote {
		size = p.plainSize(data)
		return data[:size], size, nil
	}
	closing := p.closingQuote(data, open+1)
	if closing < 0 && !atEOF {
		return nil, len(data), nil
	}
	if size = p.skipSpaces(data, closing+1); closing >= 0 && (size == len(data) || p.endsCell(data[size])) {
		return p.unquote(data[open+1 : closing]), size, nil
	}
	return p.oddCell(data, open, closing, atEOF)
}

// oddCell reads a cell whose quotation marks break the rules.
func (p *csvParser) oddCell(data []byte, open, closing int, atEOF bool) (cell []byte, size int, err error) {
	line := data
	if end := bytes.IndexAny(data, "\r\n"); end >= 0 {
		line = data[:end]
	} else if !atEOF {
		return nil, len(data), nil
	}
	if cell, size, ok := p.looseCell(line, open); ok {
		return cell, size, nil
	}
	switch size = p.plainSize(data); {
	case closing < 0:
		return nil, 0, errOpenQuote
	case size < closing:
		return nil, 0, errStrayQuote
	}
	return data[:size], size, nil
}

func (p *csvParser) endsCell(c byte) bool { return c == p.separator || c == '\n' || c == '\r' }

// plainSize finds the end of an unquoted cell, eight bytes at a time while it can.
func (p *csvParser) plainSize(data []byte) (size int) {
	for ; size+8 <= len(data); size += 8 {
		word := binary.LittleEndian.Uint64(data[size:])
		if ends := marks(word, p.separator) | marks(word, '\n') | marks(word, '\r'); ends != 0 {
			return size + bits.TrailingZeros64(ends)/8
		}
	}
	for size < len(data) && !p.endsCell(data[size]) {
		size++
	}
	return size
}

// marks sets the top bit of the lowest byte of word that is c, and none below it.
func marks(word uint64, c byte) uint64 {
	const ones = 0x0101010101010101
	word ^= ones * uint64(c)
	return (word - ones) &^ word & (ones << 7)
}

func (p *csvParser) skipSpaces(data []byte, at int) int {
	for at < len(data) && (data[at] == ' ' || data[at] == '\t') && data[at] != p.separator {
		at++
	}
	return at
}
