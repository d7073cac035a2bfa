package importer

import (
	"slices"
	"strconv"
	"strings"

	"github.com/redrain/redrain/poi/internal/store"
)

// reading returns the options that the next file from the same source will need. It names
// columns by heading, since a number would silently pick another column once they are reordered.
func (f *sortedFile) reading() *store.Reading {
	o, headings := f.options, f.reader.Headings()
	r := &store.Reading{Order: o.Order, Sheet: o.Sheet, Encoding: o.Encoding, Columns: pairsByHeading(o.Columns, headings)}
	if o.Datum != nil {
		r.Datum = o.Datum.String()
	}
	if strings.Contains(o.Attributes, "=") { // the others are found again by their names
		r.Attributes = pairsByHeading(o.Attributes, headings)
	}
	for _, condition := range o.Where {
		column, value, _ := strings.Cut(condition, "=")
		r.Where = append(r.Where, byHeading(column, headings)+"="+value)
	}
	return r
}

// pairsByHeading rewrites a list of "COLUMN" and "NAME=COLUMN".
func pairsByHeading(list string, headings []string) string {
	entries := strings.Split(list, ",")
	for i, entry := range entries {
		column := strings.IndexByte(entry, '=') + 1
		entries[i] = entry[:column] + byHeading(entry[column:], headings)
	}
	return strings.Join(entries, ",")
}

// byHeading turns a column's number into its heading, if that names it as surely.
func byHeading(column string, headings []string) string {
	n, err := strconv.Atoi(strings.TrimSpace(column))
	if err != nil || n < 1 || n > len(headings) {
		return column
	}
	heading := headings[n-1]
	_, err = strconv.Atoi(heading)
	isNumber := err == nil
	repeats := slices.Contains(headings[:n-1], heading) || slices.Contains(headings[n:], heading)
	if heading == "" || heading == "-" || isNumber || repeats || strings.ContainsAny(heading, ",=\r\n") {
		return column
	}
	return heading
}
