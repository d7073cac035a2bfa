package importer

import (
	"bytes"
	"cmp"
	"context"
	"strings"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/poi/internal/chunk"
	"github.com/redrain/redrain/poi/internal/extsort"
	"github.com/redrain/redrain/poi/internal/phrase"
	"github.com/redrain/redrain/poi/internal/poifile"
	"github.com/redrain/redrain/poi/internal/store"
)

const (
	// lineInSet stands for the line of a point that the set has already.
	lineInSet = 0
	// movedMeters is more than rounding or a trip through another datum moves a point.
	movedMeters = 0.5
)

// merge walks the sorted rows of a file beside the set that they replace or join. If several
// points share an id, the stored one wins in an append, and otherwise the first row.
type merge struct {
	*sortedFile
	old     int64 // the set's version, 0 for a new set
	usedBy  []string
	put     store.Put
	bad     badRows
	changes *setChanges // nil unless a task uses the set

	rows                                 *extsort.Cursor
	hasRow                               bool
	replaced                             placement // of the stored point that the next row replaces, if there is one
	last                                 sortedRow // without its district
	imported, duplicates, clashes, total int64
	stayed, removed, moved               int64         // of a replaced set's points; those that moved have stayed
	changed                              int64         // of those that stayed, in their attributes
	otherRepeats                         int64         // duplicates whose attributes are lost
	unlikeRepeats, firstUnlikeLine       int64         // duplicates that differ in other cells
	oldNames, names                      store.NameSet // of the set's attributes, before and after
}

func newMerge(file *sortedFile, usedBy []string) *merge {
	return &merge{sortedFile: file, usedBy: usedBy, bad: file.bad.clone(), put: func(chunk.Record) error { return nil }}
}

// run does not use the store for a new set.
func (m *merge) run(ctx context.Context, s *store.Store) error {
	m.rows = m.sorter.Sorted(ctx)
	m.hasRow = m.rows.Next()
	if m.old != 0 {
		if err := s.Scan(ctx, m.old, m.takeStored); err != nil {
			return err
		}
	}
	if err := m.takeRowsBefore(nil); err != nil {
		return err
	}
	if m.refused() {
		return m.refusal(m.bad, m.bad.listAfter("places:bad_rows", "the file has %s, "+mendOrSkip, m.bad.counted()))
	}
	return m.refuseShrink()
}

func (m *merge) refused() bool { return m.bad.count > 0 && !m.options.SkipInvalid }

// refuseShrink keeps skipped rows from halving a set that is in use.
func (m *merge) refuseShrink() error {
	before := m.stayed + m.removed
	if len(m.usedBy) == 0 || m.options.AllowShrink || m.bad.count == 0 || 2*m.total > before {
		return nil
	}
	return m.refusal(m.bad, m.bad.listAfter("places:shrinks",
		"without its %s the file would leave %d of the %d points in use by %s, so nothing was imported; mend the rows, or add --allow-shrink if that is meant",
		m.bad.counted(), m.total, before, strings.Join(m.usedBy, ", ")))
}

func (m *merge) takeStored(stored chunk.Record) error {
	if err := m.takeRowsBefore(stored.ID); err != nil {
		return err
	}
	if err := m.oldNames.Add(stored.Attributes); err != nil {
		return err
	}
	was := m.changes.place(stored)
	if m.options.Append {
		m.changes.count(was, was)
		return m.keep(sortedRow{Record: stored, line: lineInSet})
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
	if hasMoved(stored, next.Record) {
		m.moved++
	}
	if !bytes.Equal(next.Attributes, stored.Attributes) {
		m.changed++
	}
	return nil
}

func hasMoved(from, to chunk.Record) bool {
	return from.Point() != to.Point() && geo.Distance(from.Point(), to.Point()) > movedMeters
}

// takeRowsBefore takes the rows whose ids sort before id, or all that are left if id is nil.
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
			m.reportProgress(merged)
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
		m.countRepeat(row)
		return nil
	}
	fault := &poifile.BadRow{Line: row.line, Column: m.reader.IDColumn(), Value: string(row.ID), Problem: m.clash(row)}
	bad := m.bad.add(fault, m.reader.Unit(), 0)
	if m.clashes++; m.clashes <= m.clashesReported || m.options.OnBadRow == nil {
		return nil
	}
	m.clashesReported++
	return m.passOn(bad, fault)
}

func (m *merge) countRepeat(row sortedRow) {
	if m.duplicates++; len(row.Attributes) > 0 && !bytes.Equal(row.Attributes, m.last.Attributes) {
		m.otherRepeats++
	}
	differs := row.digest != m.last.digest
	if m.last.line == lineInSet { // the rest of its row is not stored
		differs = len(row.Name) > 0 && len(m.last.Name) > 0 && !bytes.Equal(row.Name, m.last.Name)
	}
	if differs {
		m.unlikeRepeats++
		m.firstUnlikeLine = min(cmp.Or(m.firstUnlikeLine, row.line), row.line)
	}
}

func (m *merge) keep(row sortedRow) error {
	m.last.ID, m.last.Name = append(m.last.ID[:0], row.ID...), append(m.last.Name[:0], row.Name...)
	m.last.Lat, m.last.Lng, m.last.line, m.last.digest = row.Lat, row.Lng, row.line, row.digest
	m.last.Attributes = append(m.last.Attributes[:0], row.Attributes...)
	m.total++
	if err := m.names.Add(row.Attributes); err != nil {
		return m.refusal(m.bad, err)
	}
	if m.refused() {
		return nil
	}
	return m.put(row.Record)
}

func (m *merge) clash(row sortedRow) message.Message {
	id, meters := table.Quote(row.ID), geo.Distance(row.Point(), m.last.Point())
	if m.last.line == lineInSet {
		return message.New("places:id_in_set", "%s is in the set already, %.2f m away; give this point another id, or replace the set to move it", id, meters)
	}
	return message.New("places:id_in_file", "%s is also on %s, %.2f m away; give each place an id of its own, or have ids made with "+phrase.ColumnsFlag+" id=-", id, m.reader.RowName(m.last.line), meters)
}
