package table

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
	"regexp"

	"github.com/redrain/redrain/internal/message"
)

const (
	maxRowBytes = 1 << 20
	maxColumns  = 16384 // as in Excel
)

var (
	errOpenQuote  = message.New("file:open_quote", "a quotation mark is never closed; close it, or double it if it is part of the text")
	errStrayQuote = message.New("file:stray_quote", "text follows a closing quotation mark; double each mark that is part of the text")
	errTooWide    = message.New("file:wide_row", "the row has more than %d columns", maxColumns)
)

// separatorLine is how a file tells Excel its separator.
var separatorLine = regexp.MustCompile(`(?i)^"?sep=([\t -!#-/:-@^|~]|\\t)"?[,;\t ]*(\r|\n|$)`)

// textRows are the rows of separated text.
type textRows struct {
	scanner   *bufio.Scanner
	csv       csvParser
	line      int64 // on which the next row starts
	skipFirst bool
}

func newTextRows(text io.Reader, start []byte, isHeader func(Row) bool) *textRows {
	r := &textRows{scanner: bufio.NewScanner(text), line: 1}
	switch stated := separatorLine.FindSubmatch(start); {
	case stated == nil:
		r.csv = findSeparator(start, isHeader).dialect()
	case string(stated[1]) == `\t`:
		r.csv, r.skipFirst = csvParser{separator: '\t', quote: '"'}, true
	default:
		r.csv, r.skipFirst = csvParser{separator: stated[1][0], quote: '"'}, true
	}
	r.scanner.Buffer(make([]byte, sampleBytes), maxRowBytes)
	r.scanner.Split(r.split)
	return r
}

// split drops a row that a failed read has cut short.
func (r *textRows) split(data []byte, atEOF bool) (advance int, row []byte, err error) {
	advance, row, err = r.csv.split(data, atEOF)
	if failed := r.scanner.Err(); failed != nil && advance == len(row) {
		return 0, nil, failed
	}
	return advance, row, err
}

func (r *textRows) next() (Row, error) {
	if r.scanner.Scan() {
		row := Row{Line: r.line, Cells: r.csv.cells}
		if r.line += r.csv.lines; r.skipFirst {
			row.Cells, r.skipFirst = nil, false
		}
		return row, nil
	}
	switch err := r.scanner.Err(); {
	case err == nil:
		return Row{}, io.EOF
	case errors.Is(err, bufio.ErrTooLong):
		return Row{}, message.New("file:long_row", "line %d: the row is longer than %d MiB; look for a quotation mark that is never closed", r.line, maxRowBytes>>20)
	default:
		return Row{}, message.Errorf("file:unreadable_line", "read line %d of the file: %w", r.line, err)
	}
}

// csvParser cuts rows into cells without allocating. Unlike encoding/csv, it accepts a lone CR
// as a line end, and a stray quotation mark as text wherever that cannot swallow other cells.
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
			return 0, nil, message.Errorf("file:in_column", "column %d: %w", len(p.cells)+1, err)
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
	return p.malformedCell(data, open, closing, atEOF)
}

// malformedCell reads a cell whose quotation marks break the rules.
func (p *csvParser) malformedCell(data []byte, open, closing int, atEOF bool) (cell []byte, size int, err error) {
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
		if ends := matchByte(word, p.separator) | matchByte(word, '\n') | matchByte(word, '\r'); ends != 0 {
			return size + bits.TrailingZeros64(ends)/8
		}
	}
	for size < len(data) && !p.endsCell(data[size]) {
		size++
	}
	return size
}

// matchByte sets the top bit of the lowest byte of word that equals c, and no bit below it.
func matchByte(word uint64, c byte) uint64 {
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

// closingQuote finds the first quotation mark that is not doubled, or gives -1.
func (p *csvParser) closingQuote(data []byte, from int) int {
	for from < len(data) {
		i := bytes.IndexByte(data[from:], p.quote)
		if i < 0 {
			break
		}
		if from += i; from+1 == len(data) || data[from+1] != p.quote {
			return from
		}
		from += 2
	}
	return -1
}

func (p *csvParser) unquote(inside []byte) []byte {
	start := len(p.unescaped)
	for i := 0; i < len(inside); i++ {
		c := inside[i]
		p.unescaped = append(p.unescaped, c)
		if c == p.quote {
			i++
		} else if c == '\r' || c == '\n' && (i == 0 || inside[i-1] != '\r') {
			p.lines++
		}
	}
	return p.unescaped[start:]
}

// looseCell reads a quoted cell whose inner quotation marks follow a backslash, or are
// paired but not doubled. It gives up rather than swallow the next quoted cell.
func (p *csvParser) looseCell(line []byte, open int) (cell []byte, size int, ok bool) {
	start, bare := len(p.unescaped), 0
	for i := open + 1; i < len(line); i++ {
		if line[i] == '\\' && i+1 < len(line) && (line[i+1] == p.quote || line[i+1] == '\\') {
			i++
		} else if line[i] == p.quote {
			if size = p.skipSpaces(line, i+1); bare%2 == 0 && (size == len(line) || line[size] == p.separator) {
				return p.unescaped[start:], size, true
			}
			if bare++; bytes.HasSuffix(bytes.TrimRight(line[:i], " "), []byte{p.separator}) {
				break
			}
		}
		p.unescaped = append(p.unescaped, line[i])
	}
	return nil, 0, false
}
