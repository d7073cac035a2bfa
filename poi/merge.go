package poi

import (
	"bytes"
	"context"
	"fmt"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/poi/internal/chunk"
	"github.com/redrain/redrain/poi/internal/extsort"
	"github.com/redrain/redrain/poi/internal/poifile"
)

// lineInSet stands for the line of a point that the set has already.
const lineInSet = 0

// merge joins the sorted rows of a file with the set that they are added to.
// Of all that share an id, the set's point or else the first row counts.
type merge struct {
	*intake
	base *int64 // the version that is appended to, 0 for a new set; nil to replace
	put  func(chunk.Record) error
	bad  badRows

	rows                        *extsort.Cursor
	hasRow                      bool
	last                        sortedRow // only its id, place and line
	imported, duplicates, total int64
}

func (m *merge) run(ctx context.Context, s *Store) error {
	m.rows = m.sorter.Sorted(ctx)
	m.hasRow = m.rows.Next()
	if m.base != nil && *m.base != 0 {
		if err := s.scan(ctx, *m.base, m.takeStored); err != nil {
			return err
		}
	}
	if err := m.takeRowsBefore(nil); err != nil {
		return err
	}
	if m.refused() {
		return m.bad.refusal("the file has "+plural(m.bad.count, "bad row"), mendOrSkip)
	}
	return nil
}

func (m *merge) refused() bool { return m.bad.count > 0 && !m.options.SkipInvalid }

func (m *merge) takeStored(stored chunk.Record) error {
	if err := m.takeRowsBefore(stored.ID); err != nil {
		return err
	}
	return m.keep(sortedRow{stored, lineInSet})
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
	}
	return m.rows.Err()
}

func (m *merge) takeRow(row sortedRow) error {
	switch {
	case !bytes.Equal(row.ID, m.last.ID):
		m.imported++
		return m.keep(row)
	case row.Lat == m.last.Lat && row.Lng == m.last.Lng:
		m.duplicates++
	default:
		m.bad.add(poifile.BadRow{Line: row.line, Column: m.file.IDColumn(), Problem: m.clash(row)})
	}
	return nil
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
	return fmt.Sprintf("%s is also on line %d, %.2f m away; give each place an id of its own", id, m.last.line, meters)
}

func (m *merge) report() ImportReport {
	return ImportReport{
		Set: m.options.Set, Imported: m.imported, Skipped: m.bad.count, Duplicates: m.duplicates, Total: m.total,
		DryRun: m.options.DryRun, Columns: m.file.Columns(), Warnings: append(m.warnings(), m.bad.lines("skipped ")...),
	}
}
