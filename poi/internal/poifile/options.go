package poifile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/poi/internal/heading"
	"github.com/redrain/redrain/poi/internal/phrase"
)

const (
	columnsForm = phrase.ColumnsFlag + " id=A,name=B,lat=C,lng=D (names or numbers from 1), or point=E for both coordinates in one"
	latFirst    = "lat,lng"
	lngFirst    = "lng,lat"
)

// Options say what cannot be told from the file.
type Options struct {
	table.Options
	Columns string // as in "id=A,lat=3"
	Order   string // "lat,lng" or "lng,lat"
	Datum   *geo.Datum

	Attributes    string   // as in "address,hours=7"
	SetAttributes []string // those of the stored set, which are kept if Attributes is empty
	Where         []string // each as in "city=Paris"
}

func (l *layout) readOptions() error {
	if order := l.options.Order; order != "" {
		if l.options.Order = heading.Read(order).Order; l.options.Order == "" {
			return message.New("places:bad_order", phrase.OrderFlag+": cannot read %q; write %s or %s", order, latFirst, lngFirst)
		}
	}
	for pair := range strings.FieldsFuncSeq(l.options.Columns, func(c rune) bool { return c == ',' }) {
		word, name, _ := strings.Cut(pair, "=")
		role, known := roleNamed(strings.TrimSpace(word))
		if name = strings.TrimSpace(name); !known || name == "" {
			return message.New("places:bad_columns", phrase.ColumnsFlag+": cannot read %q; write %s", pair, columnsForm)
		}
		if l.chosen[role] != "" {
			return message.New("places:role_twice", phrase.ColumnsFlag+" names %s twice; keep one", role.Word())
		}
		l.chosen[role] = name
	}
	lat, lng := l.chosen[heading.Lat], l.chosen[heading.Lng]
	if l.chosen[heading.Pair] != "" && lat+lng != "" {
		return message.New("places:point_and_axis", phrase.ColumnsFlag+" names both a point and a coordinate; write %s", columnsForm)
	}
	if lat != "" && lat == lng {
		l.chosen[heading.Pair], l.chosen[heading.Lat], l.chosen[heading.Lng] = lat, "", ""
	}
	return cmp.Or(l.readAttributes(), l.readFilter())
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

// asksFor reports whether an attribute or the filter names a heading.
func (l *layout) asksFor(text string) bool {
	return slices.ContainsFunc(l.kept, func(k keptColumn) bool { return sameName(k.source, text) }) ||
		slices.ContainsFunc(l.filter.conditions, func(c condition) bool { return sameName(c.source, text) })
}
