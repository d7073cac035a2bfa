//go:build linux && (amd64 || arm64)

package sorted

import (
	"encoding/binary"
	"syscall"
	"testing"
)

// The values are never touched, so the 6 GB cost a page for each key.
func TestRecordsBeyondFourGigabytes(t *testing.T) {
	t.Parallel()
	const count, valueBytes = 600, 10 << 20
	memory, err := syscall.Mmap(-1, 0, count*(valueBytes+32), syscall.PROT_READ|syscall.PROT_WRITE,
		syscall.MAP_ANON|syscall.MAP_PRIVATE|syscall.MAP_NORESERVE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := syscall.Munmap(memory); err != nil {
			t.Error(err)
		}
	})
	if err := syscall.Madvise(memory, syscall.MADV_NOHUGEPAGE); err != nil {
		t.Log("huge pages may make this test use more memory:", err)
	}
	keys, records := makeKeys(nil, "sequential", count), memory[:0]
	var shared, last []byte
	for i, key := range keys {
		records = append(binary.AppendUvarint(append(records, byte(len(key))), uint64(valueBytes+i%8)), key...)
		records = records[:len(records)+valueBytes+i%8]
		shared, last = append(shared, SharedBytes(last, []byte(key))), []byte(key)
	}
	_, reader := indexTable(t, records, shared)
	for i, key := range keys {
		if value, _ := reader.Get(key); len(value) != valueBytes+i%8 {
			t.Fatalf("Get(%q) has %d bytes", key, len(value))
		}
	}
}
