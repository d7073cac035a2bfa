package sorted

import (
	"encoding/binary"
	"io"

	"github.com/cespare/xxhash/v2"
)

const (
	// A range of up to shortRange keys is bisected rather than split again.
	shortRange = 256
	// Splits leave at least meanRange keys to a range, which keeps the hash small.
	meanRange = 16
	// maxDepth bounds the prefixes that one lookup tries.
	maxDepth = 6
)

// Header records a table's shape. Without levels, the table bisects throughout.
type Header struct {
	Keys         uint64
	FirstBuckets uint64
	LongestRange uint32
	PrefixBytes  uint16
	Levels       uint16
}

// WriteIndex streams the block index of records to out, and returns the header
// and the hash. shared holds SharedBytes of each key and the key before it.
func WriteIndex(out io.Writer, records, shared []byte) (header Header, slots []byte, err error) {
	index, keys := indexer{records: records, out: out}, plan(shared)
	root := span{count: len(keys), splitBytes: keys.splitBytes(0, len(keys))}
	bisecting := Header{Keys: uint64(len(keys)), LongestRange: uint32(len(keys))}
	spans, longest := keys.measure(root)
	if spans == 0 || longest > maxRange {
		index.pass(root)
		return bisecting, nil, index.err
	}
	hash, fits := newLevelHash(spans), true
	keys.walk(root, 1, func(s span) {
		fits = fits && hash.insert(index.code(s), s.slot())
		if s.splitBytes == 0 {
			index.pass(s)
		}
	})
	if !fits {
		return bisecting, nil, index.err
	}
	return Header{
		Keys:         uint64(len(keys)),
		FirstBuckets: hash.firstBuckets,
		LongestRange: uint32(longest),
		PrefixBytes:  uint16(root.splitBytes),
		Levels:       uint16(hash.levels),
	}, hash.slots[:hash.sizeBytes(hash.levels)], index.err
}

// indexer reads the records once, in the order in which the plan is walked.
type indexer struct {
	records []byte
	offset  uint64
	out     io.Writer
	entry   [entryBytes]byte
	err     error
}

// code hashes the prefix of the span that starts at the current record.
func (x *indexer) code(s span) uint64 {
	key, _, _ := Record(x.records, x.offset)
	return salted(xxhash.Sum64(key[:min(s.prefixBytes, len(key))]), s.prefixBytes)
}

// pass moves over a range, writing an entry for each block that starts in it.
func (x *indexer) pass(s span) {
	for i := s.first; i < s.first+s.count && x.err == nil; i++ {
		key, _, next := Record(x.records, x.offset)
		if i%blockKeys == 0 {
			binary.LittleEndian.PutUint64(x.entry[:], hintOf(key, s.prefixBytes)<<offsetBits|x.offset)
			_, x.err = x.out.Write(x.entry[:])
		}
		x.offset = next
	}
}

// span is a run of keys that share a prefix.
type span struct {
	first, count int
	prefixBytes  int
	splitBytes   int // the longer prefix that divides it further, or 0
}

func (s span) slot() slot {
	if s.splitBytes > 0 {
		return slot(s.splitBytes)
	}
	return rangeSlot(s.first, s.count)
}

// plan holds, for each key, the number of bytes shared with the key before it.
// That alone decides the prefix lengths.
type plan []byte

// splitBytes is the longest prefix that divides the keys into ranges of
// meanRange or more on average, or 0 when none divides them.
func (p plan) splitBytes(first, count int) int {
	var boundaries [MaxKeyBytes + 1]int
	for i := first + 1; i < first+count; i++ {
		boundaries[p[i]]++
	}
	best, ranges := 0, 1
	for length := 1; length <= MaxKeyBytes; length++ {
		if ranges += boundaries[length-1]; ranges > count/meanRange {
			break
		}
		if ranges > 1 {
			best = length
		}
	}
	return best
}

// walk visits the spans inside parent in key order, each before its children.
// Each is split on its own, so every family of ids gets the prefix length that suits it.
func (p plan) walk(parent span, depth int, visit func(span)) {
	end := parent.first + parent.count
	for first := parent.first; first < end; {
		next := first + 1
		for next < end && int(p[next]) >= parent.splitBytes {
			next++
		}
		child := span{first: first, count: next - first, prefixBytes: parent.splitBytes}
		if child.count > shortRange && depth < maxDepth {
			child.splitBytes = p.splitBytes(child.first, child.count)
		}
		visit(child)
		if child.splitBytes > 0 {
			p.walk(child, depth+1, visit)
		}
		first = next
	}
}

// measure counts the slots that root needs, and the keys of its longest range.
func (p plan) measure(root span) (spans, longest int) {
	if root.splitBytes == 0 {
		return 0, root.count
	}
	p.walk(root, 1, func(s span) {
		spans++
		if s.splitBytes == 0 {
			longest = max(longest, s.count)
		}
	})
	return spans, longest
}
