package table

import (
	"bufio"
	"bytes"
)

// csvEncoder writes CSV in UTF-8. Text that a spreadsheet would run gets an
// apostrophe in front, which Unguard takes off again.
type csvEncoder struct {
	out *bufio.Writer
	row []byte // each cell is followed by a comma
}

func (w *csvEncoder) text(text []byte) {
	// Some spreadsheets split at semicolons, pipes and tabs too.
	quoted := bytes.ContainsAny(text, "\",;|\t\r\n")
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

func (w *csvEncoder) number(digits []byte) { w.row = append(append(w.row, digits...), ',') }

func (w *csvEncoder) endRow() error {
	w.row = append(w.row[:max(len(w.row)-1, 0)], '\n')
	_, err := w.out.Write(w.row)
	w.row = w.row[:0]
	return err
}

func (w *csvEncoder) finish() error { return w.out.Flush() }
