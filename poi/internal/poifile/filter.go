package poifile

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/poi/internal/phrase"
)

const (
	maxConditions = 1000
	valuesShown   = 20
)

// condition is one COLUMN=VALUE.
type condition struct {
	source string // the column, as the options name it
	column int    // absent until it is found
	value  []byte
	met    bool // by some row

	letters  string // the value's letters and digits
	nearMiss []byte // a value that was left out though it has the same, as "Paris." has
}

// compareColumns tells those that are still to be found by their names.
func compareColumns(a, b condition) int {
	if a.column == absent && b.column == absent {
		return cmp.Compare(a.source, b.source)
	}
	return cmp.Compare(a.column, b.column)
}

// filter takes the rows that meet, in each of its columns, one of the conditions.
type filter struct {
	conditions []condition      // by column
	seen       map[int][][]byte // the first values of each column, to show if nothing is taken
	taken      int64
	leftOut    int64
}

func (l *layout) readFilter() error {
	if len(l.options.Where) > maxConditions {
		return message.New("places:many_conditions", phrase.WhereFlag+" can be given at most %d times", maxConditions)
	}
	for _, text := range l.options.Where {
		source, value, ok := strings.Cut(text, "=")
		if source = strings.TrimSpace(source); !ok || source == "" {
			return message.New("places:bad_where", phrase.WhereFlag+": cannot read %q; write COLUMN=VALUE, with the column's name or its number from 1", text)
		}
		plain := plainValue([]byte(strings.TrimSpace(value)))
		l.filter.conditions = append(l.filter.conditions, condition{source: source, column: absent, value: plain, letters: table.Normalize(string(plain))})
	}
	l.filter.seen = map[int][][]byte{}
	return nil
}

func (l *layout) findFilterColumns() (err error) {
	conditions := l.filter.conditions
	for i := range conditions {
		if c := &conditions[i]; c.column == absent {
			if c.column, err = l.columnIfKnown(c.source); err != nil {
				return message.Errorf("places:in_where", phrase.WhereFlag+": %w", err)
			}
		}
	}
	slices.SortStableFunc(conditions, compareColumns)
	return nil
}

// plainValue undoes what databases and pandas do to missing values and to whole numbers.
func plainValue(cell []byte) []byte {
	if phrase.MeansNone(string(cell)) {
		return nil
	}
	if whole, cut := bytes.CutSuffix(cell, []byte(".0")); cut && wholeForm.Match(cell) {
		return whole
	}
	return cell
}

// passes counts a row as taken or left out. As in a spreadsheet's filter, case does not matter.
func (r *Reader) passes(cells table.Row) bool {
	f, passes := &r.filter, true
	for rest := f.conditions; len(rest) > 0; {
		column, end := rest[0].column, 1
		for end < len(rest) && compareColumns(rest[0], rest[end]) == 0 {
			end++
		}
		value := plainValue(r.unguard(cells.Cell(column)))
		f.note(column, value)
		passes, rest = meetsAny(rest[:end], value) && passes, rest[end:]
	}
	if passes {
		f.taken++
	} else {
		f.leftOut++
	}
	return passes
}

func meetsAny(conditions []condition, value []byte) (meets bool) {
	for i := range conditions {
		if c := &conditions[i]; bytes.EqualFold(value, c.value) {
			c.met, meets = true, true
		}
	}
	if meets {
		return true
	}
	letters := table.Normalize(string(value))
	for i := range conditions {
		if c := &conditions[i]; c.nearMiss == nil && letters != "" && letters == c.letters {
			c.nearMiss = bytes.Clone(value)
		}
	}
	return false
}

func (f *filter) note(column int, value []byte) {
	if seen := f.seen[column]; len(seen) <= valuesShown && !slices.ContainsFunc(seen, func(other []byte) bool { return bytes.Equal(other, value) }) {
		f.seen[column] = append(seen, bytes.Clone(value))
	}
}

// Filtered counts the rows that the filter has left out.
func (r *Reader) Filtered() int64 { return r.filter.leftOut }

// CheckFilter refuses a file, once it is read, of which the filter has left out every row.
func (r *Reader) CheckFilter() error {
	if r.filter.taken > 0 || r.filter.leftOut == 0 {
		return nil
	}
	var columns []message.Message
	for i, c := range r.filter.conditions {
		if i == 0 || c.column != r.filter.conditions[i-1].column {
			columns = append(columns, r.valuesOf(c.column))
		}
	}
	return message.New("places:filter_takes_nothing", phrase.WhereFlag+" leaves out every row, so nothing was imported; %s", message.Join("; ", columns...))
}

// filterWarnings point at likely typing mistakes, in the filter or in the file.
func (r *Reader) filterWarnings() (warnings []message.Message) {
	for _, c := range r.filter.conditions {
		switch {
		case len(warnings) == valuesShown:
		case c.nearMiss != nil:
			warnings = append(warnings, message.New("places:near_miss", phrase.WhereFlag+" leaves out the rows with %s in %s, which looks like %s; if they belong, allow that value too",
				table.Quote(c.nearMiss), r.labels[c.column], table.Quote(c.value)))
		case !c.met:
			warnings = append(warnings, message.New("places:unmet_condition", phrase.WhereFlag+": no row has %s; %s", table.Quote(c.value), r.valuesOf(c.column)))
		}
	}
	return warnings
}

func (r *Reader) valuesOf(column int) message.Message {
	var shown []string
	for _, value := range r.filter.seen[column] {
		shown = append(shown, table.Quote(value))
	}
	if len(shown) > valuesShown {
		shown[valuesShown] = "…"
	}
	return message.New("places:column_values", "%s holds %s", r.labels[column], strings.Join(shown, ", "))
}
