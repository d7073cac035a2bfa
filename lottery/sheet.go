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
	rows    map[Key]Row
	stored  map[Key]bool
	changed map[Key]bool
}

func newSheet[Key comparable, Row any](table *sqldb.Table[Row], key func(*Row) *Key) *sheet[Key, Row] {
	return &sheet[Key, Row]{table, key, map[Key]Row{}, map[Key]bool{}, map[Key]bool{}}
}

// want asks for a row to be read. Until one is found, it is all zeros.
func (s *sheet[Key, Row]) want(key Key) {
	var row Row
	*s.key(&row) = key
	s.rows[key] = row
}

// read fetches the wanted rows, which another lock must cover.
func (s *sheet[Key, Row]) read(ctx context.Context, tx *sqldb.Tx) error {
	return s.fill(s.table.Find(ctx, tx, slices.Collect(maps.Values(s.rows))...))
}

// lock fetches the wanted rows and holds them. One that is missing is claimed
// by save, whose INSERT restarts the batch if another node was first.
func (s *sheet[Key, Row]) lock(ctx context.Context, tx *sqldb.Tx) error {
	return s.fill(s.table.Lock(ctx, tx, slices.Collect(maps.Values(s.rows))...))
}

func (s *sheet[Key, Row]) fill(found []Row, err error) error {
	for _, row := range found {
		key := *s.key(&row)
		s.rows[key], s.stored[key] = row, true
	}
	return err
}

func (s *sheet[Key, Row]) get(key Key) Row { return s.rows[key] }

func (s *sheet[Key, Row]) put(row Row) {
	key := *s.key(&row)
	s.rows[key], s.changed[key] = row, true
}

func (s *sheet[Key, Row]) save(ctx context.Context, tx *sqldb.Tx) error {
	var added, updated []Row
	for key := range s.changed {
		if s.stored[key] {
			updated = append(updated, s.rows[key])
		} else {
			added = append(added, s.rows[key])
		}
	}
	if err := s.table.Insert(ctx, tx, added...); err != nil {
		return err
	}
	return s.table.Upsert(ctx, tx, updated...)
}

// confirmMissing restarts the batch if a row that lock did not find, and that
// save will not claim, has been added since. What that row covers may then have
// changed between two reads: a refusal could stem from its own key's win.
func (s *sheet[Key, Row]) confirmMissing(ctx context.Context, tx *sqldb.Tx) error {
	var missing []Row
	for key, row := range s.rows {
		if !s.stored[key] && !s.changed[key] {
			missing = append(missing, row)
		}
	}
	added, err := s.table.Find(ctx, tx, missing...)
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
