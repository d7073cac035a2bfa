package table

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
)

// Writer streams a table, cell by cell. It must be closed, finished or not.
type Writer struct {
	encoder encoder
	scratch []byte
}

// encoder is one format of file.
type encoder interface {
	text(cell []byte)
	number(digits []byte)
	endRow() error
	finish() error
}

// NewWriter starts a table with a name and a header, in the format "csv", which
// is the default, "xlsx" or "json".
func NewWriter(out io.Writer, format, name string, header []string) (_ *Writer, err error) {
	w, buffered := &Writer{}, bufio.NewWriterSize(out, sampleBytes)
	switch format {
	case "", "csv":
		// Without the byte order mark, Excel reads UTF-8 in the machine's own encoding.
		w.encoder = &csvEncoder{out: buffered, row: []byte("\ufeff")}
	case "xlsx":
		if w.encoder, err = newXLSXEncoder(out, name, len(header)); err != nil {
			return nil, err
		}
	case "json":
		return &Writer{encoder: newJSONEncoder(buffered, name, header)}, nil
	default:
		return nil, fmt.Errorf("there is no format %q; use csv, xlsx or json", format)
	}
	w.Text(header...)
	return w, w.EndRow()
}

// Text adds cells of text, which no spreadsheet will take for a formula.
func (w *Writer) Text(cells ...string) {
	for _, cell := range cells {
		w.scratch = append(w.scratch[:0], cell...)
		w.encoder.text(w.scratch)
	}
}

// Bytes is Text for bytes.
func (w *Writer) Bytes(cell []byte) { w.encoder.text(cell) }

// Int adds a whole number.
func (w *Writer) Int(n int64) {
	w.scratch = strconv.AppendInt(w.scratch[:0], n, 10)
	w.encoder.number(w.scratch)
}

// Float adds a finite number with the fewest digits that read back the same.
func (w *Writer) Float(f float64) {
	w.scratch = strconv.AppendFloat(w.scratch[:0], f, 'f', -1, 64)
	w.encoder.number(w.scratch)
}

// EndRow writes the cells that were added, one for each column.
func (w *Writer) EndRow() error { return w.encoder.endRow() }

// Finish completes the file.
func (w *Writer) Finish() error { return w.encoder.finish() }

// Close removes scratch files.
func (w *Writer) Close() error {
	if scratch, ok := w.encoder.(io.Closer); ok {
		return scratch.Close()
	}
	return nil
}
