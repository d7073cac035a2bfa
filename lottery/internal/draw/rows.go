package draw

import (
	"context"
	"maps"
	"slices"

	"github.com/redrain/redrain/internal/sqldb"
)

// rowCache holds the rows of one table that a batch works on, so that the table
// is read with one statement and written with two, however many draws there
// are. A draw sees what earlier draws of its batch have put.
type rowCache[Key comparable, Row any] struct {
	table *sqldb.Table[Row]
	// key points at the key within a row.
	key     func(*Row) *Key
	rows    []Row
	marks   []mark
	indexes map[Key]int
}

// mark says how the row at the same index stands to the table.
type mark struct{ stored, changed bool }

// newRowCache makes room for size rows.
func newRowCache[Key comparable, Row any](table *sqldb.Table[Row], size int, key func(*Row) *Key) *rowCache[Key, Row] {
	return &rowCache[Key, Row]{table, key, make([]Row, 0, size), make([]mark, 0, size), make(map[Key]int, size)}
}

// want asks for a row to be read. Until one is found, it is all zeros.
func (s *rowCache[Key, Row]) want(key Key) {
	if _, ok := s.indexes[key]; !ok {
		var zero Row
		s.indexes[key] = len(s.rows)
		s.rows, s.marks = append(s.rows, zero), append(s.marks, mark{})
		*s.key(&s.rows[len(s.rows)-1]) = key
	}
}

// read fetches the wanted rows, which another lock must cover.
func (s *rowCache[Key, Row]) read(ctx context.Context, tx *sqldb.Tx) error {
	return s.fill(s.table.Find(ctx, tx, s.rows...))
}

// lock fetches the wanted rows and holds them. One that is missing is claimed
// by save, whose INSERT restarts the batch if another node was first.
func (s *rowCache[Key, Row]) lock(ctx context.Context, tx *sqldb.Tx) error {
	return s.fill(s.table.Lock(ctx, tx, s.rows...))
}

func (s *rowCache[Key, Row]) fill(found []Row, err error) error {
	for i := range found {
		index := s.indexes[*s.key(&found[i])]
		s.rows[index], s.marks[index].stored = found[i], true
	}
	return err
}

func (s *rowCache[Key, Row]) keys() []Key { return slices.Collect(maps.Keys(s.indexes)) }

func (s *rowCache[Key, Row]) get(key Key) (row Row) {
	if index, ok := s.indexes[key]; ok {
		row = s.rows[index]
	}
	return row
}

func (s *rowCache[Key, Row]) put(row Row) {
	key := *s.key(&row)
	s.want(key)
	index := s.indexes[key]
	s.rows[index], s.marks[index].changed = row, true
}

func (s *rowCache[Key, Row]) marked(wanted mark) (rows []Row) {
	for i, m := range s.marks {
		if m == wanted {
			rows = append(slices.Grow(rows, len(s.marks)-i), s.rows[i])
		}
	}
	return rows
}

func (s *rowCache[Key, Row]) save(ctx context.Context, tx *sqldb.Tx) error {
	if err := s.table.Insert(ctx, tx, s.marked(mark{changed: true})...); err != nil {
		return err
	}
	return s.table.Upsert(ctx, tx, s.marked(mark{stored: true, changed: true})...)
}

// confirmMissing restarts the batch if a row that lock did not find, and that
// save will not claim, has been added since. What that row covers may then have
// changed between two reads: a refusal could stem from its own key's win.
func (s *rowCache[Key, Row]) confirmMissing(ctx context.Context, tx *sqldb.Tx) error {
	added, err := s.table.Find(ctx, tx, s.marked(mark{})...)
	if err != nil {
		return err
	}
	return s.table.Insert(ctx, tx, added...) // loses the race, as save would
}
