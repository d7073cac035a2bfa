package table

import "slices"

const maxRowBytes = 1 << 20

// Row is a row that is not blank. Its cells are valid UTF-8 without spaces
// around them, and last until the next row is read. In a workbook, the empty
// cells at a row's end are left out.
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

// Filled counts the cells that are not empty.
func (r Row) Filled() (n int) {
	for _, cell := range r.Cells {
		if len(cell) > 0 {
			n++
		}
	}
	return n
}

// Reader streams the rows of a table, the header among them.
type Reader struct {
	source interface{ next() (Row, error) }
}

// Next returns the next row, or io.EOF. Any other error spoils the whole file.
func (r *Reader) Next() (Row, error) {
	for {
		if row, err := r.source.next(); err != nil || !isBlank(row.Cells) {
			return row, err
		}
	}
}

func isBlank(cells [][]byte) bool {
	return !slices.ContainsFunc(cells, func(cell []byte) bool { return len(cell) > 0 })
}
