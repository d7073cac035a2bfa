package poi

import (
	"bytes"
	"encoding/binary"

	"github.com/redrain/redrain/poi/internal/chunk"
)

// sortedRow is a row of a file on its way through the sorter. It packs so that
// bytes order by id and then by line; ids and districts hold no NUL.
//
//	id | 0 | line: 8 | lat: 4 | lng: 4 | district | 0 | name
type sortedRow struct {
	chunk.Record
	line int64
}

func (r sortedRow) appendTo(packed []byte) []byte {
	packed = append(append(packed, r.ID...), 0)
	packed = binary.BigEndian.AppendUint64(packed, uint64(r.line))
	packed = binary.BigEndian.AppendUint32(packed, uint32(r.Lat))
	packed = binary.BigEndian.AppendUint32(packed, uint32(r.Lng))
	return append(append(append(packed, r.District...), 0), r.Name...)
}

func unpackRow(packed []byte) (r sortedRow) {
	r.ID, packed, _ = bytes.Cut(packed, []byte{0})
	r.line = int64(binary.BigEndian.Uint64(packed))
	r.Lat, r.Lng = int32(binary.BigEndian.Uint32(packed[8:])), int32(binary.BigEndian.Uint32(packed[12:]))
	r.District, r.Name, _ = bytes.Cut(packed[16:], []byte{0})
	return r
}
