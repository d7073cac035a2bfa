package poifile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/redrain/redrain/internal/table"
)

const (
	absent      = -1
	columnsForm = "--columns id=A,name=B,lat=C,lng=D (names or numbers from 1)"
)

// layout says which column plays which role.
type layout struct {
	first     []string // the first row
	hasHeader bool
	column    [roles]int
}

// findLayout takes the columns that are chosen, and finds the others by name.
func findLayout(first table.Row, chosen string) (*layout, error) {
	l := &layout{hasHeader: true, column: [roles]int{absent, absent, absent, absent, absent}}
	for _, cell := range first.Cells {
		l.first = append(l.first, string(cell))
	}
	if err := l.choose(chosen); err != nil {
		return nil, err
	}
	// A first row that holds a coordinate is a point, and must not be lost.
	_, hasLat := table.Number(first.Cell(l.column[roleLat]))
	_, hasLng := table.Number(first.Cell(l.column[roleLng]))
	l.hasHeader = !hasLat && !hasLng
	for r := range roles {
		if err := l.find(r); err != nil {
			return nil, fmt.Errorf("line %d: %w", first.Line, err)
		}
	}
	return l, nil
}

func (l *layout) choose(chosen string) error {
	for pair := range strings.FieldsFuncSeq(chosen, func(c rune) bool { return c == ',' }) {
		word, name, _ := strings.Cut(pair, "=")
		r, known := roleNamed(strings.TrimSpace(word))
		if name = strings.TrimSpace(name); !known || name == "" {
			return fmt.Errorf("--columns: cannot read %q; write %s, and district=E if there is one", pair, columnsForm)
		}
		if l.column[r] != absent {
			return fmt.Errorf("--columns names %s twice; keep one", r)
		}
		column, err := l.columnNamed(name)
		if err != nil {
			return fmt.Errorf("--columns %s: %w", r, err)
		}
		l.column[r] = column
	}
	if lat := l.column[roleLat]; lat != absent && lat == l.column[roleLng] {
		return fmt.Errorf("--columns gives lat and lng the same column %d; split it into two", lat+1)
	}
	return nil
}

func roleNamed(word string) (role, bool) {
	for r := range roles {
		if strings.EqualFold(word, r.String()) {
			return r, true
		}
	}
	return 0, false
}

func (l *layout) columnNamed(name string) (int, error) {
	if number, err := strconv.Atoi(name); err == nil && 1 <= number && number <= len(l.first) {
		return number - 1, nil
	}
	matches := l.matching(func(header string) bool { return header == name })
	if plain := table.Normalize(name); len(matches) == 0 && plain != "" {
		matches = l.matching(func(header string) bool { return table.Normalize(header) == plain })
	}
	switch len(matches) {
	case 0:
		return 0, fmt.Errorf("there is no column %q; the first row has %s", name, l.describe())
	case 1:
		return matches[0], nil
	}
	return 0, fmt.Errorf("columns %d and %d are both called %q; give the number", matches[0]+1, matches[1]+1, name)
}

func (l *layout) find(r role) error {
	for _, rank := range r.aliases() {
		if l.column[r] != absent || !l.hasHeader {
			break
		}
		switch matches := l.unusedAmong(strings.Fields(rank)); len(matches) {
		case 0:
		case 1:
			l.column[r] = matches[0]
		default:
			return fmt.Errorf("both %s and %s could be the %s; choose with --columns %[3]s=%d",
				l.label(matches[0]), l.label(matches[1]), r, matches[0]+1)
		}
	}
	if l.column[r] == absent && (r == roleLat || r == roleLng) {
		return fmt.Errorf("found no column for %s among %s; name the columns with %s", r, l.describe(), columnsForm)
	}
	return nil
}

func (l *layout) unusedAmong(names []string) []int {
	for i, name := range names {
		names[i] = table.Normalize(name)
	}
	matches := l.matching(func(header string) bool { return slices.Contains(names, table.Normalize(header)) })
	return slices.DeleteFunc(matches, func(column int) bool { return slices.Contains(l.column[:], column) })
}

func (l *layout) matching(match func(header string) bool) (columns []int) {
	for column, header := range l.first {
		if match(header) {
			columns = append(columns, column)
		}
	}
	return columns
}

func (l *layout) label(column int) string {
	if !l.hasHeader || l.first[column] == "" {
		return fmt.Sprintf("column %d", column+1)
	}
	return fmt.Sprintf("column %d (%s)", column+1, table.Quote([]byte(l.first[column])))
}

func (l *layout) describe() string {
	const mostShown = 30
	var shown []string
	for _, header := range l.first[:min(len(l.first), mostShown)] {
		shown = append(shown, table.Quote([]byte(header)))
	}
	if len(l.first) > mostShown {
		shown = append(shown, "…")
	}
	return strings.Join(shown, ", ")
}
