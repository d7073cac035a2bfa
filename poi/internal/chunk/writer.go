package chunk

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/sync/errgroup"
)

// Writer cuts a stream of small records into chunks. It packs and emits each on
// another goroutine, while the next one fills.
type Writer struct {
	filling columns
	lastID  []byte

	packing errgroup.Group // has the rest until it is waited for
	full    columns
	emit    func(chunk []byte) error
	zstd    *zstd.Encoder
	packed  []byte
}

// columns are the records of a chunk before it is packed.
type columns struct{ places, text []byte }

// NewWriter returns a Writer that hands each chunk in turn to emit, which must not keep it.
func NewWriter(emit func(chunk []byte) error) (*Writer, error) {
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest),
		zstd.WithEncoderConcurrency(1), zstd.WithEncoderCRC(false), zstd.WithWindowSize(1<<20))
	if err != nil {
		return nil, err
	}
	return &Writer{emit: emit, zstd: encoder}, nil
}

// Add appends a copy of r. Its error may be that of an earlier chunk.
func (w *Writer) Add(r Record) error {
	c := &w.filling
	c.places = binary.LittleEndian.AppendUint32(c.places, uint32(r.Lat))
	c.places = binary.LittleEndian.AppendUint32(c.places, uint32(r.Lng))
	shared := sharedPrefix(w.lastID, r.ID)
	w.lastID = append(w.lastID[:shared], r.ID[shared:]...)
	c.text = binary.AppendUvarint(c.text, uint64(shared))
	c.text = appendField(appendField(appendField(c.text, r.ID[shared:]), r.Name), r.District)
	if len(c.places)+len(c.text) < fullBytes {
		return nil
	}
	return w.handOver()
}

// Flush returns once all records have been emitted.
func (w *Writer) Flush() error {
	if err := w.handOver(); err != nil {
		return err
	}
	return w.packing.Wait()
}

// Stop returns once emit is not running, for a caller that gives up.
func (w *Writer) Stop() { _ = w.packing.Wait() }

func (w *Writer) handOver() error {
	if err := w.packing.Wait(); err != nil || len(w.filling.places) == 0 {
		return err
	}
	w.full, w.filling, w.lastID = w.filling, columns{w.full.places[:0], w.full.text[:0]}, w.lastID[:0]
	w.packing.Go(func() error { return w.emit(w.pack(w.full)) })
	return nil
}

func (w *Writer) pack(c columns) []byte {
	header := [headerBytes]byte{len(magic): format}
	copy(header[:], magic)
	binary.LittleEndian.PutUint32(header[countAt:], uint32(len(c.places)/placeBytes))
	w.packed = append(append(w.packed[:0], header[:]...), c.places...)
	w.packed = w.zstd.EncodeAll(c.text, w.packed)
	binary.LittleEndian.PutUint64(w.packed[checksumAt:], xxhash.Sum64(w.packed[countAt:]))
	return w.packed
}

func appendField(text, field []byte) []byte {
	return append(binary.AppendUvarint(text, uint64(len(field))), field...)
}

func sharedPrefix(a, b []byte) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}
