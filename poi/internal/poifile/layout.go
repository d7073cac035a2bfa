package poifile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/poi/internal/coord"
	"github.com/redrain/redrain/poi/internal/heading"
)

const absent = -1

// layout says which column plays which role, and how coordinates are written.
type layout struct {
	// knownRoles is the memory of rolesOf, and knownBytes its size.
	knownRoles map[string][heading.Roles]bool
	knownBytes int

	options Options
	chosen  [heading.Roles]string
	sample  []table.Row // rows that were read ahead

	headings   []string // blank without a header
	meanings   []heading.Meaning
	headerLine int64 // 0 without a header
	column     [heading.Roles]int
	guarded    bool // the file is our own export
	slipsInto  int  // see settleSlip
	ragged     bool // cells cannot slip into other columns

	dialect           coord.Dialect
	basis             coord.Basis // of coordinates in two columns
	hemisphere        [heading.Roles]hemisphere
	swapped           [coord.Lettered + 1]bool // by basis: B is the latitude
	ordered           bool                     // bare pairs can be read
	datum, titleDatum *geo.Datum

	notes []string
}

func (l *layout) setHeadings(headings []string) {
	for _, text := range headings[len(l.meanings):] {
		l.meanings = append(l.meanings, heading.Read(text))
	}
	l.headings = headings
}

func (l *layout) note(format string, args ...any) {
	l.notes = append(l.notes, fmt.Sprintf(format, args...))
}

// settle decides from the sample how all rows are read.
func (l *layout) settle() error {
	for _, step := range []func() error{l.choose, l.findCoordinates, l.findLabels, l.settleDatum, l.settleLetters, l.settleAxes, l.settleSlip} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// Headings returns the file's column names, which are blank if it has no header.
func (l *layout) Headings() []string { return slices.Clone(l.headings) }

// Columns returns the header, or else the number, of the column that was taken
// for each role.
func (l *layout) Columns() map[string]string {
	taken := map[string]string{}
	for role := range heading.Roles {
		switch column := l.column[role]; {
		case column == absent || column >= len(l.headings):
		case l.headings[column] != "":
			taken[role.String()] = l.headings[column]
		default:
			taken[role.String()] = strconv.Itoa(column + 1)
		}
	}
	return taken
}

// IDColumn names the column of the ids for a BadRow.
func (l *layout) IDColumn() string {
	if l.column[heading.ID] == absent {
		return ""
	}
	return l.label(l.column[heading.ID])
}

func (l *layout) label(column int) string {
	if l.headings[column] == "" {
		return fmt.Sprintf("column %d", column+1)
	}
	if l.headerLine == 0 { // the names are JSON's keys
		return table.Quote([]byte(l.headings[column]))
	}
	return fmt.Sprintf("column %d (%s)", column+1, table.Quote([]byte(l.headings[column])))
}

func (l *layout) describe() string {
	const mostShown = 30
	var shown []string
	for column, text := range l.headings[:min(len(l.headings), mostShown)] {
		if text == "" && l.headerLine == 0 && len(l.sample) > 0 {
			text = string(l.sample[0].Cell(column))
		}
		shown = append(shown, table.Quote([]byte(text)))
	}
	if len(l.headings) > mostShown {
		shown = append(shown, "…")
	}
	return strings.Join(shown, ", ")
}
