package table

import (
	"bufio"
	"bytes"
	"io"
	"strconv"
	"unicode"
	"unicode/utf8"
)

// Writer streams CSV in UTF-8, cell by cell. It must be flushed.
type Writer struct {
	out *bufio.Writer
	row []byte // each cell is followed by a comma
}

// NewWriter returns a Writer to out.
func NewWriter(out io.Writer) *Writer { return &Writer{out: bufio.NewWriterSize(out, sampleBytes)} }

// Row writes a whole row of text, such as the header.
func (w *Writer) Row(cells ...string) error {
	for _, cell := range cells {
		w.Text(cell)
	}
	return w.EndRow()
}

// Text adds a cell of text. One that a spreadsheet would run gets an
// apostrophe in front, which Unguard takes off again.
func (w *Writer) Text(text string) { w.Bytes([]byte(text)) }

// Bytes is Text for bytes.
func (w *Writer) Bytes(text []byte) {
	// Some spreadsheets split at semicolons and tabs too.
	quoted := bytes.ContainsAny(text, "\",;\t\r\n")
	if quoted {
		w.row = append(w.row, '"')
	}
	if needsGuard(text) {
		w.row = append(w.row, '\'')
	}
	for _, c := range text {
		if w.row = append(w.row, c); c == '"' {
			w.row = append(w.row, c)
		}
	}
	if quoted {
		w.row = append(w.row, '"')
	}
	w.row = append(w.row, ',')
}

// Int adds a whole number.
func (w *Writer) Int(n int64) { w.row = append(strconv.AppendInt(w.row, n, 10), ',') }

// Float adds a finite number with the fewest digits that read back the same.
func (w *Writer) Float(f float64) { w.row = append(strconv.AppendFloat(w.row, f, 'f', -1, 64), ',') }

// EndRow writes the cells that were added.
func (w *Writer) EndRow() error {
	w.row = append(w.row[:max(len(w.row)-1, 0)], '\n')
	_, err := w.out.Write(w.row)
	w.row = w.row[:0]
	return err
}

// Flush passes on the rows that are waiting.
func (w *Writer) Flush() error { return w.out.Flush() }

// Unguard returns the text that a Writer was given for a cell.
func Unguard(cell []byte) []byte {
	if len(cell) > 0 && cell[0] == '\'' && needsGuard(cell) {
		return cell[1:]
	}
	return cell
}

// needsGuard looks past apostrophes, so that text which only seems guarded is
// guarded too and comes back as it was.
func needsGuard(text []byte) bool {
	first, _ := utf8.DecodeRune(bytes.TrimLeftFunc(text, func(r rune) bool {
		return r == '\'' || unicode.IsSpace(r) || unicode.IsControl(r)
	}))
	switch first {
	case '=', '+', '-', '@', '＝', '＋', '－', '＠':
		return true
	}
	return false
}
