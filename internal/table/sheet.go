package table

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/redrain/redrain/internal/table/internal/workbook"
)

// sheetRows are the rows of one sheet; their lines are the numbers in its margin.
type sheetRows struct {
	rows   *workbook.Rows
	line   int64
	hidden int
}

func (s *sheetRows) next() (Row, error) {
	texts, hidden, err := s.rows.Next()
	if err != nil {
		return Row{}, err
	}
	s.line++
	row, size := Row{Line: s.line, Cells: make([][]byte, len(texts))}, 0
	for i, text := range texts {
		if size += len(text); size > maxRowBytes {
			return Row{}, fmt.Errorf("line %d: the row is longer than %d MiB; delete the columns that are not needed", s.line, maxRowBytes>>20)
		}
		row.Cells[i] = trim([]byte(text))
	}
	if hidden && !isBlank(row.Cells) {
		s.hidden++
	}
	return row, nil
}

func (f *File) sheetReader() (_ *Reader, err error) {
	if f.options.Sheet != "" {
		f.form.Sheet, err = namedSheet(f.book.Sheets(), f.options.Sheet)
	} else {
		f.form.Sheet, err = f.findSheet()
	}
	if err != nil {
		return nil, err
	}
	rows, err := f.book.Rows(f.form.Sheet)
	if err != nil {
		return nil, err
	}
	if n := f.book.UnsavedFormulas(); n > 0 {
		f.notes = append(f.notes, fmt.Sprintf("formulas without a saved value were read as empty, %d in the workbook; open it in Excel, and save it again", n))
	}
	f.sheet = &sheetRows{rows: rows}
	return &Reader{source: f.sheet}, nil
}

func namedSheet(sheets []workbook.Sheet, wanted string) (string, error) {
	var names []string
	for _, sheet := range sheets {
		if strings.EqualFold(strings.TrimSpace(sheet.Name), strings.TrimSpace(wanted)) {
			return sheet.Name, nil
		}
		names = append(names, sheet.Name)
	}
	if number, err := strconv.Atoi(wanted); err == nil && number >= 1 && number <= len(names) {
		return names[number-1], nil
	}
	return "", fmt.Errorf("the workbook has no sheet %q; give --sheet one of %q, or its number from 1", wanted, names)
}

// findSheet takes the first visible sheet with the caller's header, or else the fullest.
func (f *File) findSheet() (string, error) {
	var headed, filled, hidden []string
	cells := map[string]int{}
	for _, sheet := range f.book.Sheets() {
		look, err := f.lookAt(sheet.Name)
		switch {
		case err != nil:
			return "", err
		case look.cells == 0:
		case sheet.Hidden:
			hidden = append(hidden, sheet.Name)
		case look.rowsUnderHeader > 0:
			headed = append(headed, sheet.Name)
		default:
			filled, cells[sheet.Name] = append(filled, sheet.Name), look.cells
		}
	}
	slices.SortStableFunc(filled, func(a, b string) int { return cells[b] - cells[a] })
	fitting := headed
	if len(headed) == 0 {
		fitting = filled
	}
	switch {
	case len(fitting) == 0 && len(hidden) > 0:
		return "", fmt.Errorf("only the hidden sheets %q hold anything; choose one with --sheet", hidden)
	case len(fitting) == 0:
		return "", errors.New("the workbook is empty")
	case len(fitting) > 1:
		f.notes = append(f.notes, fmt.Sprintf("only the sheet %q was read, though %q would fit too; choose with --sheet", fitting[0], fitting[1:]))
	}
	return fitting[0], nil
}

// sheetLook describes the first rows of a sheet.
type sheetLook struct{ cells, rowsUnderHeader int }

func (f *File) lookAt(sheet string) (look sheetLook, err error) {
	rows, err := f.book.Rows(sheet)
	if err != nil {
		return look, err
	}
	reader, headed := Reader{source: &sheetRows{rows: rows}}, false
	for range sampleRows {
		var row Row
		if row, err = reader.Next(); err != nil {
			break
		}
		if look.cells += row.Filled(); headed {
			look.rowsUnderHeader++
		}
		headed = headed || f.options.IsHeader != nil && f.options.IsHeader(row)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return look, errors.Join(err, rows.Close())
}
