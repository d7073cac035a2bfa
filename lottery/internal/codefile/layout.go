package codefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/redrain/redrain/internal/table"
)

const (
	sampleRows   = 100
	maxTitleRows = 20
)

// layout says where a file keeps its codes.
type layout struct {
	column    int    // from 0
	start     int    // the first of the sampled rows that is below title and header
	heading   []byte // nil without a header
	unitsLine int64  // right below the header
	// lone says that the column was taken for being the only one.
	lone bool
	// noProse says that a cell with spaces or words is a remark.
	noProse  bool
	warnings []string
}

func firstRows(rows *table.Reader) (first []table.Row, err error) {
	for len(first) < sampleRows {
		row, err := rows.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		kept := table.Row{Line: row.Line}
		for _, cell := range row.Cells {
			kept.Cells = append(kept.Cells, bytes.Clone(cell))
		}
		first = append(first, kept)
	}
	return first, nil
}

func findLayout(rows []table.Row, column string) (at layout, err error) {
	switch header := findHeader(rows, column); {
	case header >= 0:
		at, err = underHeader(rows, header, column)
	case column != "" && columnNumber(column) == 0:
		err = fmt.Errorf("line %d has no column %q; give --column a heading from that line, or a number from 1", rows[0].Line, column)
	default:
		at, err = withoutHeader(rows, columnNumber(column))
	}
	at.noProse = column == "" && !usualShape(rows[at.start:], at.column).prose
	return at, err
}

// findHeader gives -1 if there is none. A title such as "Coupons" gives way to
// a header between it and the first code.
func findHeader(rows []table.Row, column string) int {
	header, codes := -1, 0
	for i, row := range rows[:min(len(rows), maxTitleRows+1)] {
		if columns := headedColumns(row, column); len(columns) > 0 {
			header, codes = i, columns[0]
		} else if s := shapeOf(row.Cell(codes)); header >= 0 && s.size > 0 && !s.prose && (s.digit || !s.lower) {
			break
		}
	}
	return header
}

func underHeader(rows []table.Row, header int, column string) (layout, error) {
	row := rows[header]
	columns := headedColumns(row, column)
	if len(columns) > 1 {
		return layout{}, fmt.Errorf("line %d: both %s in column %d and %s in column %d could hold the codes; give --column the number of one",
			row.Line, table.Quote(row.Cells[columns[0]]), columns[0]+1, table.Quote(row.Cells[columns[1]]), columns[1]+1)
	}
	at := layout{column: columns[0], start: header + 1, heading: row.Cells[columns[0]], unitsLine: row.Line + 1, lone: row.Filled() == 1 && column == ""}
	for i, cell := range row.Cells {
		if i != at.column && column == "" && isAmong(cardParts, string(cell)) {
			at.warnings = append(at.warnings, fmt.Sprintf("winners get %s and not %s; if they need both, join them in one column", table.Quote(at.heading), table.Quote(cell)))
		}
	}
	for _, title := range rows[:header] {
		at.warnings = append(at.warnings, leftOut(title, "stands above the header"))
	}
	return at, nil
}

// withoutHeader tells titles and unknown headings from the codes by their shape.
func withoutHeader(rows []table.Row, number int) (layout, error) {
	at, body := layout{column: number - 1, lone: number == 0}, rows[len(rows)/2:]
	if at.lone {
		if isWide := func(row table.Row) bool { return row.Filled() > 1 }; isWide(body[0]) && slices.ContainsFunc(rows[:max(len(rows)/2, 1)], isWide) {
			return layout{}, fmt.Errorf("line %d has several columns, and none is headed \"code\"; choose one with --column", rows[slices.IndexFunc(rows, isWide)].Line)
		}
		at.column = firstFilled(body[0])
	}
	for ; at.start < min(len(rows)-1, maxTitleRows); at.start++ {
		row, below := rows[at.start], rows[max(at.start+1, len(rows)/2):]
		cell, codes := shapeOf(row.Cell(at.column)), usualShape(below, at.column)
		if cell.size > 0 && !cell.standsOutFrom(codes) {
			if !cell.digit && (cell.size != codes.size || cell.lower != codes.lower) {
				at.warnings = append(at.warnings, fmt.Sprintf("line %d: %s was taken for a code; if it is a heading, name it with --column", row.Line, table.Quote(row.Cell(at.column))))
			}
			break
		}
		at.warnings = append(at.warnings, leftOut(row, `looks like a title or a heading; if it is a code, put a line "code" above it`))
	}
	return at, nil
}
