package draw

import (
	"slices"

	"github.com/redrain/redrain/internal/sqldb"
)

// rowCache holds the rows of one table that a batch works on, so that the table
// is read with one statement and written with one, however many draws there
// are. A draw sees what earlier draws of its batch have put.
type rowCache[Key comparable, Row any] struct {
	table *sqldb.Table[Row]
	// key points at the key within a row.
	key     func(*Row) *Key
	slots   []slot[Row]
	indexes map[Key]int
	// asked counts the slots that a script reads, or has read.
	asked int
}

// slot is one row, as it was read and as the batch leaves it.
type slot[Row any] struct {
	before, row             Row
	stored, locked, changed bool
}

// newRowCache makes room for size rows.
func newRowCache[Key comparable, Row any](table *sqldb.Table[Row], size int, key func(*Row) *Key) *rowCache[Key, Row] {
	return &rowCache[Key, Row]{table: table, key: key, slots: make([]slot[Row], 0, size), indexes: make(map[Key]int, size)}
}

// want asks for a row to be read. Until one is found, it is all zeros.
func (c *rowCache[Key, Row]) want(key Key) *slot[Row] {
	index, ok := c.indexes[key]
	if !ok {
		index = len(c.slots)
		c.indexes[key], c.slots = index, append(c.slots, slot[Row]{})
		*c.key(&c.slots[index].row) = key
	}
	return &c.slots[index]
}

// lock makes the reading of those keys that are wanted also lock their rows.
func (c *rowCache[Key, Row]) lock(keys ...Key) {
	for _, key := range keys {
		if index, ok := c.indexes[key]; ok {
			c.slots[index].locked = true
		}
	}
}

// reading adds to a script the rows that were wanted since it was last called.
func (c *rowCache[Key, Row]) reading(script *sqldb.Script) {
	wanted := c.slots[c.asked:]
	c.table.Locking(script, c.fill, rowsOf(wanted, func(s *slot[Row]) bool { return s.locked })...)
	c.table.Finding(script, c.fill, rowsOf(wanted, func(s *slot[Row]) bool { return !s.locked })...)
	c.asked = len(c.slots)
}

func (c *rowCache[Key, Row]) fill(row Row) {
	s := c.want(*c.key(&row))
	s.before, s.row, s.stored = row, row, true
}

func (c *rowCache[Key, Row]) get(key Key) (row Row) {
	if index, ok := c.indexes[key]; ok {
		row = c.slots[index].row
	}
	return row
}

func (c *rowCache[Key, Row]) put(row Row) {
	s := c.want(*c.key(&row))
	s.row, s.changed = row, true
}

func (c *rowCache[Key, Row]) changed() []Row {
	return c.rows(func(s *slot[Row]) bool { return s.changed })
}

func (c *rowCache[Key, Row]) rows(picked func(*slot[Row]) bool) []Row { return rowsOf(c.slots, picked) }

func rowsOf[Row any](slots []slot[Row], picked func(*slot[Row]) bool) (rows []Row) {
	for i := range slots {
		if picked(&slots[i]) {
			rows = append(slices.Grow(rows, len(slots)-i), slots[i].row)
		}
	}
	return rows
}

func (c *rowCache[Key, Row]) changedKeys() (keys []Key) {
	for _, row := range c.changed() {
		keys = append(keys, *c.key(&row))
	}
	return keys
}
