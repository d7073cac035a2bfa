package table

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"regexp"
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

// split gives no row of which a failed read has left only a part.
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
		return Row{}, fmt.Errorf("line %d: the row is longer than %d MiB; look for a quotation mark that is never closed", r.line, maxRowBytes>>20)
	default:
		return Row{}, fmt.Errorf("read line %d of the file: %w", r.line, err)
	}
}
