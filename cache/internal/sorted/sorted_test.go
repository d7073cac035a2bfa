package sorted

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// shapes make the i-th key of a table.
var shapes = map[string]func(r *rand.Rand, i int) string{
	"random":     func(r *rand.Rand, _ int) string { return fmt.Sprintf("%016x%04x", r.Uint64(), r.IntN(1<<16)) },
	"sequential": func(_ *rand.Rand, i int) string { return fmt.Sprintf("store-%08d", i) },
	"unpadded":   func(_ *rand.Rand, i int) string { return fmt.Sprint(i) },
	"mixed": func(r *rand.Rand, i int) string {
		return []string{
			fmt.Sprintf("store-%08d", i/4), fmt.Sprintf("%016x", r.Uint64()),
			fmt.Sprintf("osm/node/%d", r.IntN(1e10)), fmt.Sprintf("门店%d", i/4),
		}[i%4]
	},
	"binary": func(r *rand.Rand, _ int) string { return randomText(r, r.IntN(6), 256) },
	"zeros":  func(r *rand.Rand, _ int) string { return randomText(r, r.IntN(24), 2) },
	"long":   func(r *rand.Rand, _ int) string { return strings.Repeat("x", MaxKeyBytes-3) + randomText(r, 3, 64) },
	"nested": nestedKey,
}

// nestedKey sheds a few keys at every byte, so that no prefix divides the rest.
func nestedKey(r *rand.Rand, _ int) string {
	return strings.Repeat("\xff", min(int(r.ExpFloat64()*40), 240)) + randomText(r, 4, 255)
}

func randomText(r *rand.Rand, length, letters int) string {
	text := make([]byte, length)
	for i := range text {
		text[i] = byte(r.IntN(letters))
	}
	return string(text)
}

func makeKeys(r *rand.Rand, shape string, count int) []string {
	keys := make([]string, count)
	for i := range keys {
		keys[i] = shapes[shape](r, i)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func makeTable(t testing.TB, keys []string, valueOf func(key string) []byte) (Header, Reader) {
	var records, shared, last []byte
	for _, key := range keys {
		records = AppendRecord(records, []byte(key), valueOf(key))
		shared, last = append(shared, SharedBytes(last, []byte(key))), []byte(key)
	}
	return indexTable(t, records, shared)
}

func indexTable(t testing.TB, records, shared []byte) (Header, Reader) {
	var index bytes.Buffer
	header, slots, err := WriteIndex(&index, records, shared)
	if err != nil {
		t.Fatal(err)
	}
	reader, err := NewReader(header, records, index.Bytes(), slots)
	if err != nil {
		t.Fatal(err)
	}
	return header, reader
}

// compareWithMap looks up every key, and near misses of every few.
func compareWithMap(t *testing.T, r *rand.Rand, keys []string) Header {
	t.Helper()
	want := map[string][]byte{}
	header, reader := makeTable(t, keys, func(key string) []byte {
		want[key] = bytes.Repeat([]byte{byte(r.Uint32())}, []int{0, 1, 9, 127, 128}[r.IntN(5)])
		return want[key]
	})
	check := func(how string, lookup func(string) ([]byte, bool), key string) {
		value, present := want[key]
		if got, ok := lookup(key); ok != present || !bytes.Equal(got, value) {
			t.Fatalf("%s(%q) = %q, %v; want %q, %v (%+v)", how, key, got, ok, value, present, header)
		}
	}
	for i, key := range append([]string{""}, keys...) {
		check("Get", reader.Get, key)
		if i%8 != 0 {
			continue
		}
		cut := key[:r.IntN(len(key)+1)]
		for _, near := range []string{key, key + "\x00", cut, cut + randomText(r, 2, 256)} {
			check("Get", reader.Get, near)
			check("Bisect", reader.Bisect, near)
		}
	}
	return header
}

func TestAgreesWithAMap(t *testing.T) {
	t.Parallel()
	for shape := range shapes {
		t.Run(shape, func(t *testing.T) {
			t.Parallel()
			for seed, count := range []int{0, 1, 2, 4, 5, 33, 257, 1000, 4097, 30_000} {
				if count > 5000 && testing.Short() {
					break
				}
				r := rand.New(rand.NewPCG(uint64(seed), 1))
				compareWithMap(t, r, makeKeys(r, shape, count))
			}
		})
	}
}

func TestUsualIDsGetShortRangesInLittleSpace(t *testing.T) {
	t.Parallel()
	for _, shape := range []string{"random", "sequential", "unpadded", "mixed"} {
		keys := makeKeys(rand.New(rand.NewPCG(1, 2)), shape, 100_000)
		header, reader := makeTable(t, keys, func(string) []byte { return nil })
		overhead := len(reader.records) + len(reader.index) + len(reader.hash.slots) - len(strings.Join(keys, ""))
		if header.Levels == 0 || header.LongestRange > 2000 || overhead > 6*len(keys) {
			t.Errorf("%s: %+v, with %d bytes of overhead", shape, header, overhead)
		}
	}
}

func TestFallsBackWhenNoPrefixDividesTheKeys(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it takes 150,000 keys")
	}
	r := rand.New(rand.NewPCG(1, 3))
	if header := compareWithMap(t, r, makeKeys(r, "nested", 150_000)); header.Levels != 0 {
		t.Errorf("no fall-back: %+v", header)
	}
}

func TestPrefixesThatClaimOneSlotAreBisected(t *testing.T) {
	t.Parallel()
	keys := makeKeys(nil, "sequential", 1000)
	_, reader := makeTable(t, keys, func(key string) []byte { return []byte(key) })
	index := indexer{records: reader.records}
	code := index.code(span{prefixBytes: reader.prefixBytes})
	reader.hash.insert(code, rangeSlot(900, 10))
	if found, _, _ := reader.hash.probe(code, reader.hash.levels); found == 0 || found.count()+found.payload() != 0 {
		t.Errorf("slot %x is not marked as shared", found)
	}
	for _, key := range keys {
		if value, _ := reader.Get(key); string(value) != key {
			t.Fatalf("Get(%q) = %q", key, value)
		}
	}
}

func TestHashSaysWhenItIsFull(t *testing.T) {
	t.Parallel()
	hash, r, placed := newLevelHash(1), rand.New(rand.NewPCG(1, 4)), 0
	for range 200 {
		if hash.insert(r.Uint64(), rangeSlot(0, 1)) {
			placed++
		}
	}
	if room := len(hash.slots) / slotBytes; placed != room || hash.levels != maxLevels {
		t.Errorf("placed %d in %d slots and %d levels", placed, room, hash.levels)
	}
}
