package lottery

import (
	"crypto/rand"
	"encoding/base32"
	"encoding/binary"

	"github.com/redrain/redrain/lottery/internal/rules"
)

// cryptoSource feeds the dice from the operating system's generator.
type cryptoSource struct{}

func (cryptoSource) Uint64() uint64 {
	var b [8]byte
	rand.Read(b[:])
	return binary.LittleEndian.Uint64(b[:])
}

// base32Digits sorts as its values do, and lacks I, L, O and U, which people misread.
const base32Digits = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"

var idEncoding = base32.NewEncoding(base32Digits).WithPadding(base32.NoPadding)

// idSequence makes ids of 26 letters and digits: 48 bits of time, 16 that keep
// one process's ids in order, and 64 of randomness. They owe nothing to the
// database, so a restored backup cannot hand one out again.
type idSequence struct {
	latest rules.Millis
	count  uint16
}

func (s *idSequence) next(at rules.Millis) string {
	if s.count++; at > s.latest {
		s.latest, s.count = at, 0
	}
	var id [16]byte
	binary.BigEndian.PutUint64(id[:], uint64(at)<<16|uint64(s.count))
	rand.Read(id[8:])
	return idEncoding.EncodeToString(id[:])
}
