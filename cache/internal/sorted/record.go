package sorted

import "encoding/binary"

// Limits of a table.
const (
	MaxKeyBytes     = 1<<8 - 1
	MaxKeys         = 1<<32 - 1
	MaxRecordsBytes = 1 << offsetBits
)

// An index entry has the hint of a block's first key in its high bits, and the block's offset in the low ones.
const (
	blockKeys  = 4
	entryBytes = 8
	offsetBits = 40
	offsetMask = 1<<offsetBits - 1
	hintBytes  = 3
)

// AppendRecord appends a record to dst.
func AppendRecord(dst, key, value []byte) []byte {
	dst = binary.AppendUvarint(append(dst, byte(len(key))), uint64(len(value)))
	return append(append(dst, key...), value...)
}

// Record decodes the record at offset. Where there is none, next is 0.
func Record(records []byte, offset uint64) (key, value []byte, next uint64) {
	size := uint64(len(records))
	if offset >= size || size-offset < 2 {
		return nil, nil, 0
	}
	valueBytes, width := uint64(records[offset+1]), 1
	if valueBytes >= 0x80 {
		if valueBytes, width = binary.Uvarint(records[offset+1:]); width <= 0 {
			return nil, nil, 0
		}
	}
	keyStart := offset + 1 + uint64(width)
	keyEnd := keyStart + uint64(records[offset])
	if keyEnd > size || valueBytes > size-keyEnd {
		return nil, nil, 0
	}
	next = keyEnd + valueBytes
	return records[keyStart:keyEnd:keyEnd], records[keyEnd:next:next], next
}

// SharedBytes is the length of the common prefix of two keys.
func SharedBytes(a, b []byte) byte {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return byte(n)
}

// hintOf packs the bytes that follow a key's prefix. Within a range, hints are
// ordered as their keys are, so bisection seldom has to touch a record.
func hintOf[K string | []byte](key K, prefixBytes int) uint64 {
	var hint uint64
	for i := prefixBytes; i < prefixBytes+hintBytes; i++ {
		hint <<= 8
		if i < len(key) {
			hint |= uint64(key[i])
		}
	}
	return hint
}
