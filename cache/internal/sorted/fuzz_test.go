package sorted

import (
	"bytes"
	"testing"
)

// FuzzReader damages each piece of a table: a hit must still be a stored record.
func FuzzReader(f *testing.F) {
	for _, count := range []int{0, 3, 400} {
		h, r := makeTable(f, makeKeys(nil, "unpadded", count), func(key string) []byte { return []byte(key) })
		f.Add(r.records, r.index, r.hash.slots, h.Keys, h.FirstBuckets, h.PrefixBytes, h.Levels, "2")
		f.Add(r.records[:len(r.records)/2], r.index, r.hash.slots, h.Keys, h.FirstBuckets, h.PrefixBytes, h.Levels, "399")
	}
	f.Fuzz(func(t *testing.T, records, index, slots []byte, keys, buckets uint64, prefixBytes, levels uint16, key string) {
		reader, err := NewReader(Header{Keys: keys, FirstBuckets: buckets, PrefixBytes: prefixBytes, Levels: levels}, records, index, slots)
		if err != nil {
			return
		}
		for _, lookup := range []func(string) ([]byte, bool){reader.Get, reader.Bisect} {
			if value, ok := lookup(key); ok && !bytes.Contains(records, append([]byte(key), value...)) {
				t.Errorf("found %q for %q, which the records do not hold", value, key)
			}
		}
	})
}
