// Package poifile turns the rows of a file into POIs. It finds the columns,
// checks every value and says what is wrong with a row; it never guesses.
package poifile

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/table"
)

// ExportHeader returns the columns of our own export. A file that starts with
// them has its guards against formulas taken off.
func ExportHeader() []string { return []string{"id", "name", "lat", "lng", "district"} }

// Row is a POI as its file gives it. The bytes last until the next one is read.
type Row struct {
	Line               int64
	ID, Name, District []byte
	Point              geo.Point // in the file's datum
	MadeID             bool      // the file gave no id
}

// BadRow is a fault of one row, after which the others can still be read.
type BadRow struct {
	Line    int64
	Column  string // empty if the row is wrong as a whole
	Problem string // with the value, and a way to mend it
}

func (b *BadRow) Error() string {
	if b.Column == "" {
		return fmt.Sprintf("line %d: %s", b.Line, b.Problem)
	}
	return fmt.Sprintf("line %d, %s: %s", b.Line, b.Column, b.Problem)
}

// Reader streams the POIs of a file.
type Reader struct {
	rows    *table.Reader
	layout  *layout
	unread  *table.Row // the first row, if it is no header
	guarded bool
	ids     idMaker
}

// NewReader reads the header. Columns overrides it, as in "id=A,lat=3".
func NewReader(file io.Reader, columns string) (*Reader, error) {
	rows, err := table.NewReader(file)
	if err != nil {
		return nil, err
	}
	first, err := rows.Next()
	if errors.Is(err, io.EOF) {
		return nil, errors.New("the file is empty; it needs a header such as id,name,lat,lng and a row for each point")
	}
	if err != nil {
		return nil, err
	}
	r := &Reader{rows: rows}
	if r.layout, err = findLayout(first, columns); err != nil {
		return nil, err
	}
	if !r.layout.hasHeader {
		r.unread = &first
	}
	ours := ExportHeader()
	r.guarded = slices.Equal(r.layout.first[:min(len(ours), len(r.layout.first))], ours)
	return r, nil
}

// Columns returns the header, or else the number, of the column that was taken
// for each of id, name, lat, lng and district.
func (r *Reader) Columns() map[string]string {
	taken := map[string]string{}
	for use := range roles {
		switch column := r.layout.column[use]; {
		case column == absent:
		case r.layout.hasHeader && r.layout.first[column] != "":
			taken[use.String()] = r.layout.first[column]
		default:
			taken[use.String()] = strconv.Itoa(column + 1)
		}
	}
	return taken
}

// IDColumn names the column of the ids for a BadRow.
func (r *Reader) IDColumn() string {
	if r.layout.column[roleID] == absent {
		return ""
	}
	return r.layout.label(r.layout.column[roleID])
}

// Next returns the next POI, a *BadRow, or io.EOF. Any other error spoils the
// whole file.
func (r *Reader) Next() (Row, error) {
	if first := r.unread; first != nil {
		r.unread = nil
		return r.parse(*first)
	}
	cells, err := r.rows.Next()
	if err != nil {
		return Row{}, err
	}
	return r.parse(cells)
}
