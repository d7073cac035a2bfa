package cache

import (
	"encoding/binary"
	"fmt"
	"iter"

	"github.com/redrain/redrain/cache/internal/sorted"
)

const (
	recordsSection = "table.records"
	indexSection   = "table.index"
	hashSection    = "table.hash"
	headerSection  = "table.header"
)

// Table is a sorted table in a segment. It is safe for concurrent use. The
// table and all bytes that it returns live only as long as the segment.
type Table struct {
	records []byte
	reader  sorted.Reader
	header  sorted.Header
}

// TableStats tells how well the prefix hash suits a table's keys.
type TableStats struct {
	Keys         int
	PrefixLength int  // bytes of the first prefix tried; crowded prefixes lead to longer ones
	Levels       int  // of the hash
	LongestRange int  // the most keys under one prefix, which a lookup bisects
	FellBack     bool // there is no hash: the table is tiny, or none fitted
}

// OpenTable opens the table that a [TableWriter] wrote. It reads only its header.
func OpenTable(segment *Segment) (*Table, error) {
	t := &Table{records: segment.Section(recordsSection)}
	_, err := binary.Decode(segment.Section(headerSection), binary.LittleEndian, &t.header)
	if err != nil {
		return nil, fmt.Errorf("segment %s holds no table: %w", segment.hash, err)
	}
	t.reader, err = sorted.NewReader(t.header, t.records, segment.Section(indexSection), segment.Section(hashSection))
	if err != nil {
		return nil, fmt.Errorf("segment %s: %w", segment.hash, err)
	}
	return t, nil
}

// Get returns the value of key. It does not allocate.
func (t *Table) Get(key string) (value []byte, ok bool) { return t.reader.Get(key) }

// Records are the bytes of a table's keys and values. A reader of thousands of
// tables can keep these side by side, and so spare itself a wait for memory.
type Records []byte

// Records returns the bytes of the table's keys and values, without a copy.
func (t *Table) Records() Records { return t.records }

// At returns the record at an offset from [TableWriter.Add], consulting no
// index. Past the table's end, both are nil.
func (r Records) At(offset uint64) (key, value []byte) {
	key, value, _ = sorted.Record(r, offset)
	return key, value
}

// All yields every key and value, in key order.
func (t *Table) All() iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		key, value, next := sorted.Record(t.records, 0)
		for next != 0 && yield(key, value) {
			key, value, next = sorted.Record(t.records, next)
		}
	}
}

// Offsets yields the offset of every record, for [Records.At], in key order.
func (t *Table) Offsets() iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for offset := uint64(0); ; {
			_, _, next := sorted.Record(t.records, offset)
			if next == 0 || !yield(offset) {
				return
			}
			offset = next
		}
	}
}

// Len is the number of keys.
func (t *Table) Len() int { return int(t.header.Keys) }

// Stats returns what the builder recorded in the table's header.
func (t *Table) Stats() TableStats {
	return TableStats{
		Keys:         t.Len(),
		PrefixLength: int(t.header.PrefixBytes),
		Levels:       int(t.header.Levels),
		LongestRange: int(t.header.LongestRange),
		FellBack:     t.header.Levels == 0,
	}
}
