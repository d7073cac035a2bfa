package extsort

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"io"
	"slices"
)

const (
	wordBytes  = 8
	entryBytes = 16
	// radixFrom is the number of entries from which counting beats comparing.
	radixFrom = 128
)

// entry stands for a record, and caches the word of it that is being sorted by.
type entry struct {
	word       uint64
	start, end uint32
}

// batch holds the records that are in memory.
type batch struct {
	data           []byte
	entries, spare []entry
	sorted         bool
}

func (b *batch) add(record []byte) {
	start := len(b.data)
	b.data = append(roomFor(b.data, len(record)), record...)
	b.entries = append(roomFor(b.entries, 1), entry{start: uint32(start), end: uint32(len(b.data))})
	b.sorted = false
}

// roomFor doubles a full slice. Append would grow it by a quarter, and so copy far more often.
func roomFor[T byte | entry](s []T, more int) []T {
	if len(s)+more <= cap(s) {
		return s
	}
	return append(make([]T, 0, max(2*cap(s), len(s)+more, 1024)), s...)
}

func (b *batch) bytes() int            { return len(b.data) + 2*entryBytes*len(b.entries) }
func (b *batch) reset()                { b.data, b.entries = b.data[:0], b.entries[:0] }
func (b *batch) record(e entry) []byte { return b.data[e.start:e.end:e.end] }

func (b *batch) source() source {
	rest := b.entries
	return func() ([]byte, error) {
		if len(rest) == 0 {
			return nil, io.EOF
		}
		record := b.record(rest[0])
		rest = rest[1:]
		return record, nil
	}
}

func (b *batch) sort() {
	if !b.sorted {
		b.spare = slices.Grow(b.spare[:0], len(b.entries))
		b.sortFrom(b.entries, 0)
		b.sorted = true
	}
}

// sortFrom sorts records that agree in their first depth bytes, a word at a
// time, so that a long common prefix costs one pass and not every comparison.
func (b *batch) sortFrom(entries []entry, depth int) {
	if more := b.loadWords(entries, depth); !more || len(entries) < radixFrom {
		slices.SortFunc(entries, b.compare)
		return
	}
	radixSort(entries, b.spare[:len(entries)])
	for len(entries) > 0 {
		ties := 1
		for ties < len(entries) && entries[ties].word == entries[0].word {
			ties++
		}
		if ties > 1 {
			b.sortFrom(entries[:ties], depth+wordBytes)
		}
		entries = entries[ties:]
	}
}

// loadWords reports whether any record is longer than depth.
func (b *batch) loadWords(entries []entry, depth int) (more bool) {
	for i := range entries {
		record := b.record(entries[i])
		entries[i].word = firstWord(record[min(depth, len(record)):])
		more = more || len(record) > depth
	}
	return more
}

func (b *batch) compare(x, y entry) int {
	if x.word != y.word {
		return cmp.Compare(x.word, y.word)
	}
	return bytes.Compare(b.record(x), b.record(y))
}

// firstWord pads with zeros, so that unequal words order as their records do.
func firstWord(record []byte) uint64 {
	if len(record) >= wordBytes {
		return binary.BigEndian.Uint64(record)
	}
	var padded [wordBytes]byte
	copy(padded[:], record)
	return binary.BigEndian.Uint64(padded[:])
}

// radixSort orders entries by word, and passes over bytes that never differ.
func radixSort(entries, spare []entry) {
	var differing uint64
	for _, e := range entries {
		differing |= e.word ^ entries[0].word
	}
	from, to := entries, spare
	for shift := 0; shift < 64; shift += 8 {
		if byte(differing>>shift) != 0 {
			distribute(to, from, shift)
			from, to = to, from
		}
	}
	copy(entries, from)
}

func distribute(to, from []entry, shift int) {
	var next [256]int
	for _, e := range from {
		next[byte(e.word>>shift)]++
	}
	total := 0
	for digit, count := range &next {
		next[digit], total = total, total+count
	}
	for _, e := range from {
		digit := byte(e.word >> shift)
		to[next[digit]] = e
		next[digit]++
	}
}
