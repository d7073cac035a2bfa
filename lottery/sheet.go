package lottery

import (
	"context"
	"maps"
	"slices"

	"github.com/redrain/redrain/internal/sqldb"
)

// sheet holds the rows of one table that a batch works on, so that the table
// is read with one statement and written with two, however many draws there
// are. A draw sees what earlier draws of its batch have put.
type sheet[Key comparable, Row any] struct {
	table *sqldb.Table[Row]
	// key points at the key within a row.
	key     func(*Row) *Key
	rows    []Row
	marks   []mark
	indexes map[Key]int
}

// mark says how the row at the same index stands to the table.
type mark struct{ stored, changed bool }

// newSheet makes room for size rows.
func newSheet[Key comparable, Row any](table *sqldb.Table[Row], size int, key func(*Row) *Key) *sheet[Key, Row] {
	return &sheet[Key, Row]{table, key, make([]Row, 0, size), make([]mark, 0, size), make(map[Key]int, size)}
}

// want asks for a row to be read. Until one is found, it is all zeros.
func (s *sheet[Key, Row]) want(key Key) {
	if _, ok := s.indexes[key]; !ok {
		var zero Row
		s.indexes[key] = len(s.rows)
		s.rows, s.marks = append(s.rows, zero), append(s.marks, mark{})
		*s.key(&s.rows[len(s.rows)-1]) = key
	}
}

// read fetches the wanted rows, which another lock must cover.
func (s *sheet[Key, Row]) read(ctx context.Context, tx *sqldb.Tx) error {
	return s.fill(s.table.Find(ctx, tx, s.rows...))
}

// lock fetches the wanted rows and holds them. One that is missing is claimed
// by save, whose INSERT restarts the batch if another node was first.
func (s *sheet[Key, Row]) lock(ctx context.Context, tx *sqldb.Tx) error {
	return s.fill(s.table.Lock(ctx, tx, s.rows...))
}

func (s *sheet[Key, Row]) fill(found []Row, err error) error {
	for i := range found {
		index := s.indexes[*s.key(&found[i])]
		s.rows[index], s.marks[index].stored = found[i], true
	}
	return err
}

func (s *sheet[Key, Row]) keys() []Key { return slices.Collect(maps.Keys(s.indexes)) }

func (s *sheet[Key, Row]) get(key Key) (row Row) {
	if index, ok := s.indexes[key]; ok {
		row = s.rows[index]
	}
	return row
}

func (s *sheet[Key, Row]) put(row Row) {
	key := *s.key(&row)
	s.want(key)
	index := s.indexes[key]
	s.rows[index], s.marks[index].changed = row, true
}

func (s *sheet[Key, Row]) marked(wanted mark) (rows []Row) {
	for i, m := range s.marks {
		if m == wanted {
			rows = append(slices.Grow(rows, len(s.marks)-i), s.rows[i])
		}
	}
	return rows
}

func (s *sheet[Key, Row]) save(ctx context.Context, tx *sqldb.Tx) error {
	if err := s.table.Insert(ctx, tx, s.marked(mark{changed: true})...); err != nil {
		return err
	}
	return s.table.Upsert(ctx, tx, s.marked(mark{stored: true, changed: true})...)
}

// confirmMissing restarts the batch if a row that lock did not find, and that
// save will not claim, has been added since. What that row covers may then have
// changed between two reads: a refusal could stem from its own key's win.
func (s *sheet[Key, Row]) confirmMissing(ctx context.Context, tx *sqldb.Tx) error {
	added, err := s.table.Find(ctx, tx, s.marked(mark{})...)
	if err != nil {
		return err
	}
	return s.table.Insert(ctx, tx, added...) // loses the race, as save would
}

// step is one part of a transaction.
type step func(context.Context, *sqldb.Tx) error

// inOrder runs steps until one fails.
func inOrder(ctx context.Context, tx *sqldb.Tx, steps ...step) error {
	for _, step := range steps {
		if err := step(ctx, tx); err != nil {
			return err
		}
	}
	return nil
}
