package workbook

import (
	"io"
	"strconv"

	"github.com/xuri/excelize/v2"
)

// Rows streams one sheet. It must be closed.
type Rows struct {
	rows    *excelize.Rows
	rounded map[float64]bool
}

// Rows starts at a sheet's first row.
func (w *Workbook) Rows(sheet string) (*Rows, error) {
	rows, err := w.file.Rows(sheet)
	if err != nil {
		return nil, damaged(err)
	}
	return &Rows{rows: rows, rounded: w.survey.rounded}, nil
}

// Next returns the next row, blank or not, or io.EOF. A number that has lost
// digits comes as 1.2E+17, so that it cannot pass for an id.
func (r *Rows) Next() (cells []string, hidden bool, err error) {
	if !r.rows.Next() {
		if err := r.rows.Error(); err != nil {
			return nil, false, damaged(err)
		}
		return nil, false, io.EOF
	}
	hidden = r.rows.GetRowOpts().Hidden
	if cells, err = r.rows.Columns(); err != nil {
		return nil, false, damaged(err)
	}
	for i, cell := range cells {
		if len(r.rounded) == 0 || len(cell) <= exactDigits || cell[len(cell)-1] != '0' {
			continue
		}
		if value, err := strconv.ParseFloat(cell, 64); err == nil && r.rounded[value] {
			cells[i] = strconv.FormatFloat(value, 'E', -1, 64)
		}
	}
	return cells, hidden, nil
}

// Close ends the reading.
func (r *Rows) Close() error { return r.rows.Close() }
