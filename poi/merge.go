package poi

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/poi/internal/chunk"
	"github.com/redrain/redrain/poi/internal/extsort"
)

const (
	// lineInSet stands for the line of a point that the set has already.
	lineInSet = 0
	// movedMeters is more than rounding or a trip through another datum moves a point.
	movedMeters = 0.5
)

// merge walks the sorted rows of a file beside the set that they replace or
// join. Of all that share an id, an appended set's point or else the first row counts.
type merge struct {
	*intake
	old     int64 // the set's version, 0 for a new set
	usedBy  []string
	put     putter
	bad     badRows
	changes *setChanges // nil unless a task uses the set

	rows                                 *extsort.Cursor
	hasRow                               bool
	replaced                             placement // of the stored point that the next row replaces, if there is one
	last                                 sortedRow // only its id, place and line
	imported, duplicates, clashes, total int64
	stayed, removed, moved               int64 // of a replaced set's points; those that moved have stayed
}

func newMerge(in *intake, usedBy []string) *merge {
	return &merge{intake: in, usedBy: usedBy, bad: in.bad.clone(), put: func(chunk.Record) error { return nil }}
}

// run needs no store for a new set.
func (m *merge) run(ctx context.Context, s *Store) error {
	m.rows = m.sorter.Sorted(ctx)
	m.hasRow = m.rows.Next()
	if m.old != 0 {
		if err := s.scan(ctx, m.old, m.takeStored); err != nil {
			return err
		}
	}
	if err := m.takeRowsBefore(nil); err != nil {
		return err
	}
	if m.refused() {
		return m.refusal(m.bad, m.bad.list("the file has "+plural(m.bad.count, "bad row"), mendOrSkip))
	}
	return m.refuseShrink()
}

func (m *merge) refused() bool { return m.bad.count > 0 && !m.options.SkipInvalid }

// refuseShrink keeps bad rows from halving a set that is in use.
func (m *merge) refuseShrink() error {
	before := m.stayed + m.removed
	if len(m.usedBy) == 0 || m.options.AllowShrink || m.bad.count == 0 || 2*m.total > before {
		return nil
	}
	return m.refusal(m.bad, m.bad.list(
		fmt.Sprintf("without its %s the file would leave %d of the %d points in use by %s", plural(m.bad.count, "bad row"), m.total, before, strings.Join(m.usedBy, ", ")),
		"mend the rows, or add --allow-shrink if that is meant"))
}

func (m *merge) takeStored(stored chunk.Record) error {
	if err := m.takeRowsBefore(stored.ID); err != nil {
		return err
	}
	was := m.changes.place(stored)
	if m.options.Append {
		m.changes.count(was, was)
		return m.keep(sortedRow{stored, lineInSet})
	}
	var next sortedRow
	if m.hasRow {
		next = unpackRow(m.rows.Record())
	}
	if !bytes.Equal(next.ID, stored.ID) {
		m.removed++
		m.changes.count(was, placement{})
		return nil
	}
	m.stayed++
	m.replaced = was
	if next.Point() != stored.Point() && geo.Distance(next.Point(), stored.Point()) > movedMeters {
		m.moved++
	}
	return nil
}

// takeRowsBefore takes all that are left if id is nil.
func (m *merge) takeRowsBefore(id []byte) error {
	for ; m.hasRow; m.hasRow = m.rows.Next() {
		row := unpackRow(m.rows.Record())
		if id != nil && bytes.Compare(row.ID, id) >= 0 {
			return nil
		}
		if err := m.takeRow(row); err != nil {
			return err
		}
		if merged := m.imported + m.duplicates + m.clashes; merged%rowsPerContextCheck == 0 {
			m.tellProgress(merged)
		}
	}
	return m.rows.Err()
}

func (m *merge) takeRow(row sortedRow) error {
	switch {
	case !bytes.Equal(row.ID, m.last.ID):
		m.imported++
		m.changes.count(m.replaced, m.changes.place(row.Record))
		m.replaced = placement{}
		return m.keep(row)
	case row.Lat == m.last.Lat && row.Lng == m.last.Lng:
		m.duplicates++
		return nil
	}
	bad := BadRow{Unit: m.file.Unit(), Line: row.line, Column: m.file.IDColumn(), Value: string(row.ID), Problem: m.clash(row)}
	bad.Message = message.Message{Text: bad.Problem}
	m.bad.add(bad)
	if m.clashes++; m.clashes <= m.clashesTold || m.options.OnBadRow == nil {
		return nil
	}
	m.clashesTold++
	return m.options.OnBadRow(bad)
}

func (m *merge) keep(row sortedRow) error {
	m.last.ID = append(m.last.ID[:0], row.ID...)
	m.last.Lat, m.last.Lng, m.last.line = row.Lat, row.Lng, row.line
	m.total++
	if m.refused() {
		return nil
	}
	return m.put(row.Record)
}

func (m *merge) clash(row sortedRow) string {
	id, meters := table.Quote(row.ID), geo.Distance(row.Point(), m.last.Point())
	if m.last.line == lineInSet {
		return fmt.Sprintf("%s is in the set already, %.2f m away; give this point another id, or replace the set to move it", id, meters)
	}
	return fmt.Sprintf("%s is also on %s %d, %.2f m away; give each place an id of its own", id, m.file.Unit(), m.last.line, meters)
}
