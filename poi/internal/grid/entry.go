package grid

import (
	"encoding/binary"

	"github.com/redrain/redrain/geo"
)

const (
	entryBytes = 15
	chainBits  = 20
	offsetBits = 36

	maxMembers = 1 << 16
	maxOffset  = 1<<offsetBits - 1
	maxEntries = 1<<32 - 1
)

// Group names the POIs of one set that lie in the same districts. A task is
// live on all of a group or on none of it.
type Group uint64

// NoGroup differs from every group.
const NoGroup = ^Group(0)

func newGroup(member uint16, chain uint32) Group { return Group(member)<<chainBits | Group(chain) }

// Member returns the set, as an index into Grid.Members.
func (g Group) Member() uint16 { return uint16(g >> chainBits) }

// Chain returns the districts, as the set's table numbers them.
func (g Group) Chain() uint32 { return uint32(g & (1<<chainBits - 1)) }

// entry is a POI in a grid.
type entry struct {
	group    Group
	offset   uint64 // in its set's table
	lat, lng int32  // in 1e-7 degrees
}

// appendEntry puts the group first and big-endian, so that sorting the bytes
// brings a cell's entries together by group. The latitude is stored as the
// distance from the row's edge, in half the bytes.
func appendEntry(data []byte, e entry, row geo.Row) []byte {
	data = binary.BigEndian.AppendUint64(data, uint64(e.group)<<(offsetBits-8)|e.offset>>8)
	data = append(data, byte(e.offset))
	data = binary.LittleEndian.AppendUint32(data, uint32(e.lng))
	return binary.LittleEndian.AppendUint16(data, uint16(e.lat-row.SouthE7()))
}

func groupOf(entry []byte) Group { return Group(binary.BigEndian.Uint64(entry) >> (offsetBits - 8)) }

func longitudeOf(entry []byte) int32 { return int32(binary.LittleEndian.Uint32(entry[9:])) }

// Run is entries that follow each other in one row.
type Run struct {
	data    []byte
	southE7 int32
}

// Len returns the number of entries.
func (r Run) Len() int { return len(r.data) / entryBytes }

// Position returns an entry's coordinates in 1e-7 degrees.
func (r Run) Position(i int) (lat, lng int32) {
	word := binary.LittleEndian.Uint64(r.data[i*entryBytes+7:])
	return r.southE7 + int32(word>>48), int32(word >> 16)
}

// Group returns an entry's set and districts.
func (r Run) Group(i int) Group { return groupOf(r.data[i*entryBytes:]) }

// Offset returns where an entry's record starts in its set's table.
func (r Run) Offset(i int) uint64 {
	return binary.BigEndian.Uint64(r.data[i*entryBytes+1:]) & maxOffset
}
