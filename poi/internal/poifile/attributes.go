package poifile

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/poi/internal/attribute"
	"github.com/redrain/redrain/poi/internal/phrase"
)

// keptColumn is a column whose cells become an attribute.
type keptColumn struct {
	name     string // of the attribute; the column's heading unless one is given
	source   string // the column, as the options name it
	column   int    // absent until it is found
	optional bool
}

// readAttributes takes "A,B,NAME=C", "-" for none, or "" for those that the set has.
func (l *layout) readAttributes() error {
	switch list := strings.TrimSpace(l.options.Attributes); list {
	case "-":
	case "":
		for _, name := range l.options.SetAttributes {
			l.kept = append(l.kept, keptColumn{name: name, source: name, column: absent, optional: true})
		}
	default:
		for entry := range strings.SplitSeq(list, ",") {
			name, source, isRenamed := strings.Cut(entry, "=")
			if name, source = strings.TrimSpace(name), strings.TrimSpace(source); name == "" || isRenamed && source == "" {
				return message.New("places:bad_attributes", phrase.AttributesFlag+": cannot read %q; write A,B (names or numbers from 1), or NAME=A to give one another name", list)
			}
			if !isRenamed {
				name, source = "", name
			}
			l.kept = append(l.kept, keptColumn{name: name, source: source, column: absent})
		}
	}
	if len(l.kept) > attribute.MaxNames {
		return inAttributes(attribute.ErrTooMany)
	}
	return nil
}

func inAttributes(cause error) error {
	return message.Errorf("places:in_attributes", phrase.AttributesFlag+": %w", cause)
}

// findKeptColumns leaves them in the order of their attributes' names.
func (l *layout) findKeptColumns() error {
	for i := range l.kept {
		if k := &l.kept[i]; k.column == absent {
			if err := l.findKept(k); err != nil && !k.optional {
				return inAttributes(err)
			}
		}
	}
	slices.SortFunc(l.kept, func(a, b keptColumn) int { return cmp.Compare(a.name, b.name) })
	return nil
}

func (l *layout) findKept(k *keptColumn) error {
	column, err := l.columnIfKnown(k.source)
	if err != nil || column == absent {
		return err
	}
	if k.name == "" {
		k.name = l.nameFor(l.headings[column])
	}
	if err := attribute.CheckName(k.name); err != nil {
		return message.Errorf("places:rename_attribute", "%s: %w; name it with NAME=%d", l.labels[column], err, column+1)
	}
	if slices.Contains(l.Attributes(), k.name) {
		return message.New("places:attribute_twice", "two attributes would be called %q; keep one", k.name)
	}
	k.column = column
	return nil
}

// nameFor keeps the set's spelling of a name, since apps read attributes by it.
func (l *layout) nameFor(heading string) string {
	name, known := attribute.NameFrom(heading), l.options.SetAttributes
	if i := slices.IndexFunc(known, func(other string) bool { return sameName(other, name) }); i >= 0 && !slices.Contains(known, name) {
		return known[i]
	}
	return name
}

// Attributes returns the names of the attributes that the file has columns for.
func (l *layout) Attributes() (names []string) {
	for _, k := range l.kept {
		if k.column != absent {
			names = append(names, k.name)
		}
	}
	return names
}

// isExportedAttribute keeps an attribute of our own export, such as "title" or
// "lng_gcj02", from being taken for a part of the point.
func (l *layout) isExportedAttribute(column int) bool {
	start := slices.Index(l.headings, "id")
	return start >= 0 && column >= start+len(ExportHeader()) && startsLikeExport(l.headings[start:]) &&
		slices.ContainsFunc(l.kept, func(k keptColumn) bool { return k.column == column })
}

// attributes packs a row's into memory that lasts until the next row.
func (r *Reader) attributes(cells table.Row) ([]byte, error) {
	r.packed = r.packed[:0]
	for _, k := range r.kept {
		value, problem := r.cellText(cells.Cell(k.column), attribute.MaxValueBytes)
		if problem != nil {
			return nil, r.badCell(cells.Line, k.column, cells.Cell(k.column), problem)
		}
		if bytes.IndexByte(value, '\r') >= 0 {
			value = []byte(attribute.WithLineFeeds(string(value)))
		}
		r.packed = attribute.Append(r.packed, k.name, value)
	}
	return r.packed, nil
}
