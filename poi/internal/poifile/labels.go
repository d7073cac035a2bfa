package poifile

import (
	"slices"

	"github.com/redrain/redrain/poi/internal/heading"
)

// findLabels takes the columns of the id, the name, the district and the datum.
func (l *layout) findLabels() error {
	for _, role := range []heading.Role{heading.ID, heading.Name, heading.District, heading.System} {
		if err := l.take(role, l.candidates(role)); err != nil {
			return err
		}
	}
	if l.column[heading.Name] == absent && l.chosen[heading.Name] == "" {
		named := l.columnsWhere(func(column int) bool {
			return !slices.Contains(l.column[:], column) && heading.NamesSomething(l.headings[column])
		})
		if len(named) == 1 {
			l.column[heading.Name] = named[0]
		}
	}
	if !slices.ContainsFunc(l.headings, func(text string) bool { return text != "" }) && l.options.Columns == "" {
		l.inferLabels()
	}
	return nil
}

// inferLabels takes, in a file without a header, a first column of distinct
// codes for the ids and the first one of words for the names.
func (l *layout) inferLabels() {
	others := l.columnsWhere(func(column int) bool { return !slices.Contains(l.column[:], column) && len(l.values(column)) > 0 })
	if len(others) > 0 && others[0] < max(l.column[heading.Lat], l.column[heading.Pair]) && l.holdsCodes(others[0]) {
		l.column[heading.ID], others = others[0], others[1:]
	}
	if at := slices.IndexFunc(others, func(column int) bool { return !l.mostly(column, isAngle) }); at >= 0 {
		l.column[heading.Name] = others[at]
	}
	l.note("the file has no header, so its columns were told by their values; if they are wrong, choose with --columns")
}

func (l *layout) holdsCodes(column int) bool {
	seen := map[string]bool{}
	for _, cell := range l.values(column) {
		seen[string(cell)] = true
	}
	return 10*len(seen) >= 9*len(l.values(column)) && l.mostly(column, codeForm.Match)
}
