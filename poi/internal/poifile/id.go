package poifile

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/poi/internal/chunk"
)

// madeIDBytes of hash make a clash among 100 million points a chance of one in
// 200 million, and a clash at two places is refused like any other.
const madeIDBytes = 10

// idMaker names the rows that have no id. Players' tries and awards refer to
// these ids, so the recipe must never change.
type idMaker struct{ input, id []byte }

// make hashes the coordinates as the file has them, so that importing again
// with the right datum keeps the ids. The letter in front keeps a spreadsheet
// from taking one for a number.
func (m *idMaker) make(name []byte, p geo.Point) []byte {
	m.input = binary.BigEndian.AppendUint32(m.input[:0], uint32(chunk.Units(p.Lat)))
	m.input = binary.BigEndian.AppendUint32(m.input, uint32(chunk.Units(p.Lng)))
	m.input = append(m.input, name...)
	sum := sha256.Sum256(m.input)
	m.id = hex.AppendEncode(append(m.id[:0], 'p'), sum[:madeIDBytes])
	return m.id
}
