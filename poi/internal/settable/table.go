// Package settable is the POI table: one segment for each set, sorted by id,
// with each POI's position, districts and name.
package settable

import (
	"encoding/binary"
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/redrain/redrain/cache"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/poi/internal/chunk"
	"github.com/redrain/redrain/poi/internal/textlist"
)

const chainsSection = "chains"

// Row is what a table holds for an id. Its name is mapped memory.
type Row struct {
	Lat, Lng int32  // in 1e-7 degrees
	Chain    uint32 // an index into Table.Chains
	Name     []byte
}

// Point returns where the POI lies.
func (r Row) Point() geo.Point {
	return geo.Point{Lat: chunk.Degrees(r.Lat), Lng: chunk.Degrees(r.Lng)}
}

func appendRow(value []byte, r Row) []byte {
	value = binary.LittleEndian.AppendUint32(value, uint32(r.Lat))
	value = binary.LittleEndian.AppendUint32(value, uint32(r.Lng))
	return append(binary.AppendUvarint(value, uint64(r.Chain)), r.Name...)
}

func decodeRow(value []byte) Row {
	chain, width := binary.Uvarint(value[8:])
	return Row{
		Lat:   int32(binary.LittleEndian.Uint32(value)),
		Lng:   int32(binary.LittleEndian.Uint32(value[4:])),
		Chain: uint32(chain),
		Name:  value[8+width:],
	}
}

// Table is an open segment. It is safe for concurrent use.
type Table struct {
	Segment *cache.Segment
	// Chains holds "" and then the other chains of districts that the set's POIs have, on the heap.
	Chains []geo.DistrictChain
	// SmallestDistricts returns, in order, each id that is the first of a chain.
	SmallestDistricts func() []string
	rows              *cache.Table
}

// Open opens a segment that a [Writer] filled.
func Open(segment *cache.Segment) (*Table, error) {
	rows, err := cache.OpenTable(segment)
	if err != nil {
		return nil, err
	}
	chains, err := textlist.Read[geo.DistrictChain](segment.Section(chainsSection))
	if err != nil {
		return nil, fmt.Errorf("read the set's districts: %w", err)
	}
	return &Table{
		Segment:           segment,
		Chains:            append([]geo.DistrictChain{""}, chains...),
		SmallestDistricts: sync.OnceValue(func() []string { return smallestOf(chains) }),
		rows:              rows,
	}, nil
}

func smallestOf(chains []geo.DistrictChain) (ids []string) {
	for _, chain := range chains {
		ids = append(ids, chain.Smallest())
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Get returns the row of an id.
func (t *Table) Get(id string) (Row, bool) {
	value, ok := t.rows.Get(id)
	if !ok {
		return Row{}, false
	}
	return decodeRow(value), true
}

// Records finds POIs by the offsets that [Table.All] gives.
type Records cache.Records

// Records returns the bytes of the table's rows.
func (t *Table) Records() Records { return Records(t.rows.Records()) }

// At returns the POI at an offset.
func (r Records) At(offset uint64) (id []byte, row Row) {
	id, value := cache.Records(r).At(offset)
	return id, decodeRow(value)
}

// Touch loads the memory of the POI at an offset, and returns a byte that means
// nothing. In a tight loop the processor waits for many such loads at once.
func (r Records) Touch(offset uint64) byte {
	const usualRecordBytes = 48
	if offset+usualRecordBytes >= uint64(len(r)) {
		return 0
	}
	return r[offset] + r[offset+usualRecordBytes]
}

// All yields every row with its offset. Offsets rise with ids.
func (t *Table) All() iter.Seq2[uint64, Row] {
	return func(yield func(uint64, Row) bool) {
		for offset := range t.rows.Offsets() {
			if _, row := t.Records().At(offset); !yield(offset, row) {
				return
			}
		}
	}
}

// Stats tells how well the prefix hash suits the set's ids.
func (t *Table) Stats() cache.TableStats { return t.rows.Stats() }
