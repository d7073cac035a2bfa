package grid

import (
	"encoding/binary"

	"github.com/redrain/redrain/geo"
)

const (
	entryBytes   = 15
	districtBits = 20

	maxMembers = 1 << 16
	maxOffset  = 1<<36 - 1
	maxEntries = 1<<32 - 1
)

// Entry is a POI in a grid.
type Entry struct {
	Lat, Lng int32  // in 1e-7 degrees
	Member   uint16 // its set, as an index into Grid.Members
	District uint32 // as its set numbers it
	Offset   uint64 // in its set's table
}

// appendEntry stores the latitude as the distance from the row's edge, in half the bytes.
func appendEntry(data []byte, e Entry, row geo.Row) []byte {
	data = binary.LittleEndian.AppendUint32(data, uint32(e.Lng))
	data = binary.LittleEndian.AppendUint16(data, uint16(e.Lat-row.SouthE7()))
	data = binary.LittleEndian.AppendUint16(data, e.Member)
	data = binary.LittleEndian.AppendUint64(data, e.Offset<<districtBits|uint64(e.District))
	return data[:len(data)-1] // the last number has 56 bits
}

// Run is the entries of neighbouring cells in one row.
type Run struct {
	data    []byte
	southE7 int32
}

// Len returns the number of entries.
func (r Run) Len() int { return len(r.data) / entryBytes }

// Position returns an entry's coordinates in 1e-7 degrees.
func (r Run) Position(i int) (lat, lng int32) {
	word := binary.LittleEndian.Uint64(r.data[i*entryBytes:])
	return r.southE7 + int32(uint16(word>>32)), int32(word)
}

// Reference returns the rest of an entry, as [Entry] describes it.
func (r Run) Reference(i int) (member uint16, district uint32, offset uint64) {
	entry := r.data[i*entryBytes:][:entryBytes]
	word := binary.LittleEndian.Uint64(entry[7:]) >> 8
	return binary.LittleEndian.Uint16(entry[6:]), uint32(word & (1<<districtBits - 1)), word >> districtBits
}
