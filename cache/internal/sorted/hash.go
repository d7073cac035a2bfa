package sorted

import (
	"encoding/binary"
	"math/bits"
)

const (
	slotBytes   = 8
	bucketBytes = 64 // eight slots in one cache line
	bucketLoad  = 6  // slots for each bucket of the first level; about 5% move on
	maxLevels   = 8
	maxRange    = 1<<16 - 1
)

// slot is one entry of the hash, as the package's diagram shows it.
type slot uint64

func rangeSlot(first, count int) slot { return slot(count)<<32 | slot(first) }

func (s slot) fingerprint() uint16 { return uint16(s >> 48) }
func (s slot) count() int          { return int(uint16(s >> 32)) }
func (s slot) payload() int        { return int(uint32(s)) }

// levelHash is a multi-level hash: what finds its bucket full moves on to the
// next level, which is an eighth of the size.
type levelHash struct {
	slots        []byte
	firstBuckets uint64
	levels       int
}

func newLevelHash(slots int) levelHash {
	h := levelHash{firstBuckets: uint64(slots/bucketLoad + 1)}
	h.slots = make([]byte, h.sizeBytes(maxLevels))
	return h
}

func (h *levelHash) buckets(level int) uint64 { return h.firstBuckets>>(3*level) + 1 }

func (h *levelHash) sizeBytes(levels int) (size uint64) {
	for level := range levels {
		size += h.buckets(level) * bucketBytes
	}
	return size
}

// salted gives a key that is shorter than the prefix a different code for each prefix length.
func salted(prefixHash uint64, prefixBytes int) uint64 {
	return prefixHash ^ uint64(prefixBytes)*0x9e3779b97f4a7c15
}

func fingerprintOf(code uint64) uint16 { return max(uint16(code), 1) }

// probe returns the first slot on code's path that is free or has its
// fingerprint, with its position and level. On a full path, position is -1.
func (h *levelHash) probe(code uint64, levels int) (found slot, position, level int) {
	fingerprint, start := fingerprintOf(code), uint64(0)
	for level = range levels {
		buckets := h.buckets(level)
		bucket, _ := bits.Mul64(code, buckets)
		position = int((start + bucket) * bucketBytes)
		for end := position + bucketBytes; position < end; position += slotBytes {
			found = slot(binary.LittleEndian.Uint64(h.slots[position:]))
			if found == 0 || found.fingerprint() == fingerprint {
				return found, position, level
			}
		}
		start += buckets
		code = (code ^ code>>32) * 0xd6e8feb86659fd93
	}
	return 0, -1, levels
}

// insert reports whether some level had room.
func (h *levelHash) insert(code uint64, content slot) bool {
	taken, position, level := h.probe(code, maxLevels)
	if position < 0 {
		return false
	}
	if taken != 0 {
		content = 0 // readers cannot tell the two apart, and will bisect
	}
	binary.LittleEndian.PutUint64(h.slots[position:], uint64(fingerprintOf(code))<<48|uint64(content))
	h.levels = max(h.levels, level+1)
	return true
}
