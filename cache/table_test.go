package cache

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
)

// withSegment builds a segment and leases it for the rest of the test.
func withSegment(t *testing.T, write func(*SegmentWriter) error) *Segment {
	part := newTextPart("a", "")
	part.hook = func(_ context.Context, b *Build) error {
		w, err := b.Create("table")
		if err != nil {
			return err
		}
		if err := write(w); err != nil {
			return err
		}
		_, err = w.Finish()
		return err
	}
	r := openRig(t, t.TempDir(), part)
	r.refresh()
	r.wantSegments(2, 2)
	lease, _ := r.Acquire()
	t.Cleanup(lease.Release)
	segment, _ := lease.View().Segment("table")
	return segment
}

func storeID(i int) string { return fmt.Sprintf("store-%06d", i) }

func TestTableAmongOtherSections(t *testing.T) {
	const count = 20_000
	offsets := make([]uint64, count)
	segment := withSegment(t, func(w *SegmentWriter) error {
		_, err := io.WriteString(w.Section("before"), "odd")
		table := NewTableWriter(w)
		for i := 0; i < count && err == nil; i++ {
			offsets[i], err = table.Add([]byte(storeID(i)), fmt.Append(nil, i))
		}
		err = errors.Join(err, table.Close())
		_, after := io.WriteString(w.Section("after"), "end")
		return errors.Join(err, after)
	})
	table, err := OpenTable(segment)
	must(t, err)
	seen := 0
	for key, value := range table.All() {
		got, _ := table.Get(storeID(seen))
		atKey, atValue := table.Records().At(offsets[seen])
		if string(key) != storeID(seen) || string(value) != fmt.Sprint(seen) ||
			!bytes.Equal(got, value) || !bytes.Equal(atKey, key) || !bytes.Equal(atValue, value) {
			t.Fatalf("record %d: All gives %s=%s, Get %s, At %s=%s", seen, key, value, got, atKey, atValue)
		}
		seen++
	}
	if seen != count || !slices.Equal(slices.Collect(table.Offsets()), offsets) || string(segment.Section("after")) != "end" {
		t.Errorf("%d records, or wrong offsets, or a lost section", seen)
	}
	stats := table.Stats()
	if stats.Keys != count || stats.PrefixLength != len("store-0000") || stats.LongestRange != 100 || stats.FellBack {
		t.Errorf("stats %+v", stats)
	}
	if n := testing.AllocsPerRun(100, func() { table.Get("store-012344"); table.Records().At(offsets[7]) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestEmptyTableAndNoTable(t *testing.T) {
	t.Parallel()
	table, err := OpenTable(withSegment(t, func(w *SegmentWriter) error { NewTableWriter(w); return nil }))
	must(t, err)
	key, _ := table.Records().At(1<<64 - 1)
	if _, ok := table.Get(""); ok || key != nil || table.Stats() != (TableStats{FellBack: true}) {
		t.Errorf("found something in %+v", table.Stats())
	}
	if _, err := OpenTable(withSegment(t, func(w *SegmentWriter) error { w.Section("other"); return nil })); err == nil {
		t.Error("opened a table in a segment without one")
	}
}

func TestTableRefusesBadKeysAndCarriesOn(t *testing.T) {
	t.Parallel()
	table, err := OpenTable(withSegment(t, func(w *SegmentWriter) error {
		table := NewTableWriter(w)
		_, first := table.Add([]byte("m"), nil)
		for key, want := range map[string]string{"m": "once", "a": "ascending", strings.Repeat("z", 256): "limit is 255"} {
			if _, err := table.Add([]byte(key), nil); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("Add(%q) = %v", key, err)
			}
		}
		_, last := table.Add(bytes.Repeat([]byte("z"), 255), nil)
		return errors.Join(first, last)
	}))
	must(t, err)
	if _, ok := table.Get(strings.Repeat("z", 255)); !ok || table.Len() != 2 {
		t.Errorf("%d keys, the longest found: %v", table.Len(), ok)
	}
}
