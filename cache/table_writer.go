package cache

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/redrain/redrain/cache/internal/sorted"
)

// TableWriter streams a sorted table into a segment. A segment holds at most
// one table; its other sections come before NewTableWriter or after Close.
type TableWriter struct {
	segment *SegmentWriter
	records io.Writer
	start   int64  // of the records, in the file
	size    uint64 // of the records
	keys    uint64
	lastKey []byte
	record  []byte

	// One byte a key, for choosing the prefixes, waits in a scratch file.
	sharedFile *os.File
	shared     *bufio.Writer
}

// NewTableWriter starts the table of a segment.
func NewTableWriter(segment *SegmentWriter) *TableWriter {
	t := &TableWriter{segment: segment, records: segment.Section(recordsSection)}
	t.start = segment.out.Size()
	file, err := segment.build.createTemp()
	if err != nil {
		segment.out.Fail(err) // reported by the first write
	}
	t.sharedFile, t.shared = file, bufio.NewWriter(file)
	segment.openTable = t
	return t
}

// Add appends a record and returns its offset, for [Records.At]. Keys have at
// most 255 bytes, and each sorts bytewise after the one before it.
func (t *TableWriter) Add(key, value []byte) (offset uint64, err error) {
	switch {
	case len(key) > sorted.MaxKeyBytes:
		return 0, fmt.Errorf("key %.40q… has %d bytes, and the limit is %d", key, len(key), sorted.MaxKeyBytes)
	case t.keys > 0 && bytes.Compare(key, t.lastKey) <= 0:
		return 0, fmt.Errorf("key %q follows %q: add each key once, in ascending order", key, t.lastKey)
	case t.keys == sorted.MaxKeys || t.size >= sorted.MaxRecordsBytes:
		return 0, errors.New("the table is full: it holds up to 4 billion keys and 1 TiB")
	}
	t.record = sorted.AppendRecord(t.record[:0], key, value)
	if _, err := t.records.Write(t.record); err != nil {
		return 0, err
	}
	if err := t.shared.WriteByte(sorted.SharedBytes(t.lastKey, key)); err != nil {
		return 0, err
	}
	offset = t.size
	t.size += uint64(len(t.record))
	t.keys++
	t.lastKey = append(t.lastKey[:0], key...)
	return offset, nil
}

// Close writes the table's index. [SegmentWriter.Finish] calls it if need be.
func (t *TableWriter) Close() error {
	if t.segment.openTable != t {
		return nil
	}
	t.segment.openTable = nil
	err := t.readBack()
	if err != nil {
		t.segment.out.Fail(err)
	}
	return err
}

// readBack maps what was written, so that indexing it takes little heap.
func (t *TableWriter) readBack() (err error) {
	if err := errors.Join(t.segment.out.Flush(), t.shared.Flush()); err != nil {
		return err
	}
	written, err := mapFile(t.segment.file.Name())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, unmap(written)) }()
	shared, err := mapFile(t.sharedFile.Name())
	if err != nil {
		return err
	}
	err = t.writeIndex(written[t.start:][:t.size], shared)
	return errors.Join(err, unmap(shared), t.sharedFile.Close())
}

func (t *TableWriter) writeIndex(records, shared []byte) error {
	header, slots, err := sorted.WriteIndex(t.segment.Section(indexSection), records, shared)
	if err != nil {
		return err
	}
	if _, err := t.segment.Section(hashSection).Write(slots); err != nil {
		return err
	}
	return binary.Write(t.segment.Section(headerSection), binary.LittleEndian, header)
}
