package extsort

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// randomRecords share prefixes, repeat, and differ by trailing zeros.
func randomRecords(random *rand.Rand, count int) [][]byte {
	prefixes := []string{"", "store-0000", "a long prefix that all of these records share"}
	records := make([][]byte, count)
	for i := range records {
		records[i] = []byte(prefixes[random.IntN(len(prefixes))])
		for range random.IntN(12) {
			records[i] = append(records[i], []byte{0, 1, 'a', 255}[random.IntN(4)])
		}
	}
	return records
}

func filled(t testing.TB, dir string, memoryBytes int, records [][]byte) *Sorter {
	s := New(dir)
	s.memoryBytes = memoryBytes
	for _, record := range records {
		if err := s.Add(record); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

func TestSortsLikeBytesCompare(t *testing.T) {
	for seed := range uint64(24) {
		random, dir := rand.New(rand.NewPCG(seed, 0)), t.TempDir()
		records := append(randomRecords(random, random.IntN(20_000)), make([]byte, maxRecordBytes))
		s := filled(t, dir, 2048<<(seed%12), records)
		slices.SortFunc(records, bytes.Compare)
		for pass := range 2 {
			var got [][]byte
			err := s.Each(t.Context(), func(record []byte) error { got = append(got, bytes.Clone(record)); return nil })
			if err != nil || !slices.EqualFunc(got, records, bytes.Equal) || s.Len() != int64(len(got)) {
				t.Fatalf("seed %d, pass %d: %d of %d records, or out of order: %v", seed, pass, len(got), len(records), err)
			}
		}
		closeErr := s.Close()
		if left, err := os.ReadDir(dir); len(left) > 0 || err != nil || closeErr != nil {
			t.Fatalf("left %v: %v, %v", left, err, closeErr)
		}
	}
}

func TestFaultsAreErrors(t *testing.T) {
	s := filled(t, t.TempDir(), 4096, randomRecords(rand.New(rand.NewPCG(1, 0)), 1000))
	defer s.Close()
	if s.Add(make([]byte, maxRecordBytes+1)) == nil {
		t.Error("took a record that is too long")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	ignore := func([]byte) error { return nil }
	if err := s.Each(ctx, ignore); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled merge gave %v", err)
	}
	if err := s.scratch.file.Truncate(s.scratch.runEnds[0]); err != nil {
		t.Fatal(err)
	}
	if s.Each(t.Context(), ignore) == nil {
		t.Error("a scratch file that lost runs gave a short result")
	}
}

func TestALostLastRunIsAnError(t *testing.T) {
	notAFolder := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(notAFolder, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	s := filled(t, notAFolder, 4096, [][]byte{make([]byte, 4096), {1}})
	defer s.Close()
	if s.Each(t.Context(), func([]byte) error { return nil }) == nil {
		t.Error("a run that could not be written gave a short result")
	}
}

func BenchmarkSort(b *testing.B) {
	records := make([][]byte, 1_000_000)
	for i, n := range rand.New(rand.NewPCG(1, 0)).Perm(len(records)) {
		records[i] = fmt.Appendf(nil, "store-%08d and the rest of its row", n)
	}
	for b.Loop() {
		s := filled(b, b.TempDir(), 16<<20, records)
		if err := errors.Join(s.Each(b.Context(), func([]byte) error { return nil }), s.Close()); err != nil {
			b.Fatal(err)
		}
	}
}
