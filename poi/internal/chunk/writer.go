package chunk

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/zstd"
)

// Writer cuts a stream of small records into chunks.
type Writer struct {
	emit                       func(chunk []byte) error
	zstd                       *zstd.Encoder
	places, text, lastID, done []byte
}

// NewWriter returns a Writer that hands each chunk to emit, which must not keep it.
func NewWriter(emit func(chunk []byte) error) (*Writer, error) {
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest),
		zstd.WithEncoderConcurrency(1), zstd.WithEncoderCRC(false), zstd.WithWindowSize(1<<20))
	if err != nil {
		return nil, err
	}
	return &Writer{emit: emit, zstd: encoder}, nil
}

// Add appends a copy of r.
func (w *Writer) Add(r Record) error {
	w.places = binary.LittleEndian.AppendUint32(w.places, uint32(r.Lat))
	w.places = binary.LittleEndian.AppendUint32(w.places, uint32(r.Lng))
	shared := sharedPrefix(w.lastID, r.ID)
	w.lastID = append(w.lastID[:shared], r.ID[shared:]...)
	w.text = binary.AppendUvarint(w.text, uint64(shared))
	w.text = appendField(appendField(appendField(w.text, r.ID[shared:]), r.Name), r.District)
	if len(w.places)+len(w.text) < fullBytes {
		return nil
	}
	return w.Flush()
}

// Flush emits the records that are waiting, if there are any.
func (w *Writer) Flush() error {
	if len(w.places) == 0 {
		return nil
	}
	header := [headerBytes]byte{len(magic): format}
	copy(header[:], magic)
	binary.LittleEndian.PutUint32(header[countAt:], uint32(len(w.places)/placeBytes))
	w.done = append(append(w.done[:0], header[:]...), w.places...)
	w.done = w.zstd.EncodeAll(w.text, w.done)
	binary.LittleEndian.PutUint64(w.done[checksumAt:], xxhash.Sum64(w.done[countAt:]))
	w.places, w.text, w.lastID = w.places[:0], w.text[:0], w.lastID[:0]
	return w.emit(w.done)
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
