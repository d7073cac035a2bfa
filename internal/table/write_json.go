package table

import (
	"bufio"
	"encoding/json"
)

// jsonEncoder writes one object that holds a list of rows: {"name":[{…},{…}]}.
type jsonEncoder struct {
	out     *bufio.Writer
	keys    [][]byte
	pending []byte
	column  int
	rows    int64
}

func newJSONEncoder(out *bufio.Writer, name string, header []string) *jsonEncoder {
	w := &jsonEncoder{out: out, pending: append(append([]byte("{"), jsonString(name)...), ":["...)}
	for _, column := range header {
		w.keys = append(w.keys, append(jsonString(column), ':'))
	}
	return w
}

func jsonString(text string) []byte {
	quoted, _ := json.Marshal(text) // cannot fail for a string
	return quoted
}

func (w *jsonEncoder) text(cell []byte) { w.number(jsonString(string(cell))) }

func (w *jsonEncoder) number(value []byte) {
	switch {
	case w.column > 0:
		w.pending = append(w.pending, ',')
	case w.rows > 0:
		w.pending = append(w.pending, ",\n{"...)
	default:
		w.pending = append(w.pending, "\n{"...)
	}
	w.pending = append(append(w.pending, w.keys[w.column]...), value...)
	w.column++
}

func (w *jsonEncoder) endRow() error {
	_, err := w.out.Write(append(w.pending, '}'))
	w.pending, w.column, w.rows = w.pending[:0], 0, w.rows+1
	return err
}

func (w *jsonEncoder) finish() error {
	if _, err := w.out.Write(append(w.pending, "\n]}\n"...)); err != nil {
		return err
	}
	return w.out.Flush()
}
