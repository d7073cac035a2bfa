package table

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/table/internal/workbook"
)

// The search for the table reads the first rows of every sheet. Its cost is the
// bytes of their text, and cellCost for each cell.
const maxSearchCost, cellCost = 64 << 20, 16

// Options.IsHeader costs far more than reading a row. So maxHeaderCost is divided among the
// sheets, and in a workbook with very many, only the top rows of each are tested.
const maxHeaderCost, maxHeadingBytes = 4 << 20, 256

var errLongSearch = message.New("file:long_search", "the workbook holds too much to search for the table; choose its sheet with "+sheetFlag)

// sheetRows are the rows of one sheet; their lines are the numbers in its margin.
type sheetRows struct {
	rows   *workbook.Rows
	hidden int
	// searchCost is nil once the sheet is chosen.
	searchCost *int
}

func (s *sheetRows) next() (Row, error) {
	row, err := s.rows.Next()
	if err != nil {
		return Row{}, err
	}
	cost := cellCost * len(row.Cells)
	for i, cell := range row.Cells {
		if len(cell) > 0 {
			row.Cells[i], cost = trim(cell), cost+len(cell)
		}
	}
	if s.searchCost != nil {
		if *s.searchCost += cost; *s.searchCost > maxSearchCost {
			return Row{}, errLongSearch
		}
	}
	if row.Hidden && !isBlank(row.Cells) {
		s.hidden++
	}
	return Row{Line: row.Line, Cells: row.Cells}, nil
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
	rows, err := f.book.Rows(f.form.Sheet, false)
	if err != nil {
		return nil, err
	}
	if n := f.book.UnsavedFormulas(); n > 0 {
		f.warnings = append(f.warnings, message.New("file:unsaved_formulas", "formulas without a saved value were read as empty, %d in the workbook; open it in Excel, and save it again", n))
	}
	f.sheet = &sheetRows{rows: rows}
	return &Reader{f.sheet.next}, nil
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
	return "", message.New("file:unknown_sheet", "the workbook has no sheet %q; give "+sheetFlag+" one of %q, or its number from 1", wanted, names)
}

// findSheet takes the first visible sheet with the caller's header, or else the fullest.
func (f *File) findSheet() (string, error) {
	var headed, filled, hidden []string
	cells, cost := map[string]int{}, 0
	for _, sheet := range f.book.Sheets() {
		start, err := f.previewSheet(sheet.Name, &cost)
		switch {
		case err != nil:
			return "", err
		case start.cells == 0:
		case sheet.Hidden:
			hidden = append(hidden, sheet.Name)
		case start.hasRowUnderHeader:
			headed = append(headed, sheet.Name)
		default:
			filled, cells[sheet.Name] = append(filled, sheet.Name), start.cells
		}
	}
	slices.SortStableFunc(filled, func(a, b string) int { return cells[b] - cells[a] })
	fitting := headed
	if len(headed) == 0 {
		fitting = filled
	}
	switch {
	case len(fitting) == 0 && len(hidden) > 0:
		return "", message.New("file:only_hidden_sheets", "only the hidden sheets %q hold anything; choose one with "+sheetFlag, hidden)
	case len(fitting) == 0:
		return "", message.New("file:empty_workbook", "the workbook is empty")
	case len(fitting) > 1:
		f.warnings = append(f.warnings, message.New("file:other_sheets", "only the sheet %q was read, though %q would fit too; choose with "+sheetFlag, fitting[0], fitting[1:]))
	}
	return fitting[0], nil
}

// sheetStart describes the first rows of a sheet.
type sheetStart struct {
	cells             int
	hasRowUnderHeader bool
}

func (f *File) previewSheet(sheet string, searchCost *int) (start sheetStart, err error) {
	rows, err := f.book.Rows(sheet, true)
	if err != nil {
		return start, err
	}
	reader, headed := Reader{(&sheetRows{rows: rows, searchCost: searchCost}).next}, false
	budget := maxHeaderCost / len(f.book.Sheets())
	for range sampleRows {
		var row Row
		if row, err = reader.Next(); err != nil {
			break
		}
		if start.cells += row.Filled(); headed {
			start.hasRowUnderHeader = true
			break
		}
		if budget > 0 && f.options.IsHeader != nil {
			row, budget = cutToBudget(row, budget)
			headed = f.options.IsHeader(row)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return start, err
}

// cutToBudget keeps as many cells as the budget pays for, and returns what is left of it.
func cutToBudget(row Row, budget int) (Row, int) {
	for i, cell := range row.Cells {
		if budget <= 0 {
			return Row{row.Line, row.Cells[:i]}, 0
		}
		if len(cell) > 0 {
			budget -= cellCost + min(len(cell), maxHeadingBytes)
		}
	}
	return row, budget
}
