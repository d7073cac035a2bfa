package table

import (
	"bytes"
	"errors"
	"fmt"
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
		p.cells = append(p.cells, bytes.TrimSpace(cell))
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
	open := skipSpaces(data, 0)
	if open == len(data) || data[open] != '"' {
		size = p.plainSize(data)
		return data[:size], size, nil
	}
	closing := closingQuote(data, open+1)
	if closing < 0 {
		if atEOF {
			return nil, 0, errOpenQuote
		}
		return nil, len(data), nil
	}
	if size = skipSpaces(data, closing+1); size == len(data) || p.endsCell(data[size]) {
		return p.unquote(data[open+1 : closing]), size, nil
	}
	if size = p.plainSize(data); size < closing {
		return nil, 0, errStrayQuote
	}
	return data[:size], size, nil
}

func (p *csvParser) endsCell(c byte) bool { return c == p.separator || c == '\n' || c == '\r' }

func (p *csvParser) plainSize(data []byte) int {
	for i, c := range data {
		if p.endsCell(c) {
			return i
		}
	}
	return len(data)
}

func (p *csvParser) unquote(inside []byte) []byte {
	start := len(p.unescaped)
	for i := 0; i < len(inside); i++ {
		c := inside[i]
		p.unescaped = append(p.unescaped, c)
		if c == '"' {
			i++
		} else if c == '\r' || c == '\n' && (i == 0 || inside[i-1] != '\r') {
			p.lines++
		}
	}
	return p.unescaped[start:]
}

// closingQuote finds the first quotation mark that is not doubled, or gives -1.
func closingQuote(data []byte, from int) int {
	for from < len(data) {
		i := bytes.IndexByte(data[from:], '"')
		if i < 0 {
			break
		}
		if from += i; from+1 == len(data) || data[from+1] != '"' {
			return from
		}
		from += 2
	}
	return -1
}

func skipSpaces(data []byte, at int) int {
	for at < len(data) && data[at] == ' ' {
		at++
	}
	return at
}
