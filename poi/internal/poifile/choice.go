package poifile

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/poi/internal/heading"
)

const (
	columnsForm = "--columns id=A,name=B,lat=C,lng=D (names or numbers from 1), or point=E for both coordinates in one"
	latFirst    = "lat,lng"
	lngFirst    = "lng,lat"
)

func (l *layout) readOptions() error {
	if order := l.options.Order; order != "" {
		if l.options.Order = heading.Read(order).Order; l.options.Order == "" {
			return fmt.Errorf("--order: cannot read %q; write %s or %s", order, latFirst, lngFirst)
		}
	}
	for pair := range strings.FieldsFuncSeq(l.options.Columns, func(c rune) bool { return c == ',' }) {
		word, name, _ := strings.Cut(pair, "=")
		role, known := roleNamed(strings.TrimSpace(word))
		if name = strings.TrimSpace(name); !known || name == "" {
			return fmt.Errorf("--columns: cannot read %q; write %s", pair, columnsForm)
		}
		if l.chosen[role] != "" {
			return fmt.Errorf("--columns names %s twice; keep one", role)
		}
		l.chosen[role] = name
	}
	lat, lng := l.chosen[heading.Lat], l.chosen[heading.Lng]
	if l.chosen[heading.Pair] != "" && lat+lng != "" {
		return fmt.Errorf("--columns names both a point and a coordinate; write %s", columnsForm)
	}
	if lat != "" && lat == lng {
		l.chosen[heading.Pair], l.chosen[heading.Lat], l.chosen[heading.Lng] = lat, "", ""
	}
	return nil
}

func roleNamed(word string) (heading.Role, bool) {
	for role := range heading.Roles {
		if strings.EqualFold(word, role.String()) {
			return role, true
		}
	}
	return heading.Lng, strings.EqualFold(word, "lon")
}

// number returns a column's number, or 0 for a name.
func number(name string) int {
	n, err := strconv.Atoi(name)
	if err != nil {
		return 0
	}
	return max(n, 0)
}

func sameName(a, b string) bool {
	return a == b || table.Normalize(a) != "" && table.Normalize(a) == table.Normalize(b)
}

// choose takes the columns that the options name. A "-" takes none.
func (l *layout) choose() (err error) {
	for role, name := range l.chosen {
		if l.column[role] = absent; name == "" || name == "-" {
			continue
		}
		if l.column[role], err = l.columnNamed(name); err != nil {
			return fmt.Errorf("--columns %s: %w", heading.Role(role), err)
		}
	}
	if lat := l.column[heading.Lat]; lat != absent && lat == l.column[heading.Lng] {
		l.column[heading.Pair], l.column[heading.Lat], l.column[heading.Lng] = lat, absent, absent
	}
	return nil
}

func (l *layout) columnNamed(name string) (int, error) {
	if n := number(name); 1 <= n && n <= len(l.headings) {
		return n - 1, nil
	}
	matches := l.columnsWhere(func(column int) bool { return l.headings[column] == name })
	if len(matches) == 0 {
		matches = l.columnsWhere(func(column int) bool { return sameName(l.headings[column], name) })
	}
	switch len(matches) {
	case 0:
		return 0, fmt.Errorf("there is no column %q among %s", name, l.describe())
	case 1:
		return matches[0], nil
	}
	return 0, fmt.Errorf("columns %d and %d are both called %q; give the number", matches[0]+1, matches[1]+1, name)
}
