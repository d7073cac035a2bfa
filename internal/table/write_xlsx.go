package table

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

const (
	textFormat       = 49 // Excel's built-in "@"
	columnCharacters = 22
)

var errSheetFull = fmt.Errorf("a sheet of Excel holds only %d rows; export with --format csv", excelize.TotalRows)

// xlsxEncoder streams rows to a scratch file, and writes nothing until it
// finishes. Text is stored and formatted as text, so Excel neither runs nor rounds it.
type xlsxEncoder struct {
	out       io.Writer
	file      *excelize.File
	sheet     *excelize.StreamWriter
	textStyle int
	cells     []any
	rows      int
	err       error
}

func newXLSXEncoder(out io.Writer, name string, columns int) (_ *xlsxEncoder, err error) {
	w := &xlsxEncoder{out: out, file: excelize.NewFile()}
	if w.textStyle, err = w.file.NewStyle(&excelize.Style{NumFmt: textFormat}); err != nil {
		return nil, err
	}
	if err := w.file.SetSheetName(w.file.GetSheetName(0), name); err != nil {
		return nil, err
	}
	if w.sheet, err = w.file.NewStreamWriter(name); err != nil {
		return nil, err
	}
	frozenHeader := &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}
	return w, errors.Join(w.sheet.SetColWidth(1, columns, columnCharacters), w.sheet.SetPanes(frozenHeader))
}

func (w *xlsxEncoder) text(cell []byte) {
	text := string(cell)
	if len(Unguard(cell)) < len(cell) { // an import would take its apostrophe off
		text = "'" + text
	}
	if text == "" {
		w.cells = append(w.cells, nil)
		return
	}
	w.cells = append(w.cells, excelize.Cell{StyleID: w.textStyle, Value: strings.ToValidUTF8(text, "\ufffd")})
}

func (w *xlsxEncoder) number(digits []byte) {
	value, err := strconv.ParseFloat(string(digits), 64)
	w.cells, w.err = append(w.cells, value), errors.Join(w.err, err)
}

func (w *xlsxEncoder) endRow() error {
	if w.rows++; w.rows > excelize.TotalRows {
		return errSheetFull
	}
	err := w.sheet.SetRow("A"+strconv.Itoa(w.rows), w.cells)
	w.cells = w.cells[:0]
	return errors.Join(w.err, err)
}

func (w *xlsxEncoder) finish() error {
	if err := w.sheet.Flush(); err != nil {
		return err
	}
	return w.file.Write(w.out)
}

func (w *xlsxEncoder) Close() error { return w.file.Close() }
