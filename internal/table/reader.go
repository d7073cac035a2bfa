package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"
)

const maxRowBytes = 1 << 20

// Row is a row that is not blank. Its cells are valid UTF-8 without spaces
// around them, and last until the next row is read.
type Row struct {
	Line  int64 // on which the row starts, from 1
	Cells [][]byte
}

// Cell returns the cell in a column, from 0, or nil if the row has none.
func (r Row) Cell(column int) []byte {
	if column < 0 || column >= len(r.Cells) {
		return nil
	}
	return r.Cells[column]
}

// Reader streams the rows of a table, the header among them.
type Reader struct {
	scanner *bufio.Scanner
	csv     csvParser
	line    int64 // on which the next row starts
}

// NewReader reads UTF-8 text that is separated by commas, semicolons or tabs,
// gzipped or not.
func NewReader(file io.Reader) (*Reader, error) {
	text, err := Text(file)
	if err != nil {
		return nil, err
	}
	start, err := sample(text)
	if err != nil {
		return nil, fmt.Errorf("read the file: %w", err)
	}
	if first := bytes.TrimSpace(start); len(first) > 0 && (first[0] == '{' || first[0] == '<' || bytes.HasPrefix(first, []byte("[{"))) {
		return nil, errors.New("the file is JSON, XML or HTML, not a table; convert it to CSV")
	}
	r := &Reader{scanner: bufio.NewScanner(text), csv: csvParser{separator: findSeparator(start)}, line: 1}
	r.scanner.Buffer(make([]byte, sampleBytes), maxRowBytes)
	r.scanner.Split(r.csv.split)
	return r, nil
}

// Next returns the next row, or io.EOF. Any other error spoils the whole file.
func (r *Reader) Next() (Row, error) {
	for r.scanner.Scan() {
		row := Row{Line: r.line, Cells: r.csv.cells}
		r.line += r.csv.lines
		if !utf8.Valid(r.scanner.Bytes()) {
			return Row{}, r.notUTF8(row)
		}
		if !isBlank(row.Cells) {
			return row, nil
		}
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

func (r *Reader) notUTF8(row Row) error {
	if r.scanner.Err() != nil { // the file broke off inside a letter
		return fmt.Errorf("read line %d of the file: %w", row.Line, r.scanner.Err())
	}
	column := slices.IndexFunc(row.Cells, func(cell []byte) bool { return !utf8.Valid(cell) })
	return fmt.Errorf("line %d, column %d: %s is not UTF-8; save the file as CSV UTF-8", row.Line, column+1, Quote(row.Cell(column)))
}

func isBlank(cells [][]byte) bool {
	return !slices.ContainsFunc(cells, func(cell []byte) bool { return len(cell) > 0 })
}
