package chunk

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/zstd"
)

// ErrDamaged says that a chunk is not as it was written.
var ErrDamaged = errors.New("the stored points are damaged; import the set again")

// Reader unpacks one chunk after another into the same memory.
type Reader struct {
	zstd     *zstd.Decoder
	text, id []byte
}

// NewReader returns a Reader, which needs no closing.
func NewReader() (*Reader, error) {
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxTextBytes))
	if err != nil {
		return nil, err
	}
	return &Reader{zstd: decoder}, nil
}

// Each visits the records of a chunk in order. A record's bytes are valid
// until visit returns, and must not be changed.
func (r *Reader) Each(chunk []byte, visit func(Record) error) error {
	places, err := r.unpack(chunk)
	if err != nil {
		return err
	}
	r.id = r.id[:0]
	for text := (cursor{rest: r.text}); len(places) > 0; places = places[placeBytes:] {
		r.id = append(r.id[:text.number(len(r.id))], text.field()...)
		record := Record{
			ID: r.id, Name: text.field(), District: text.field(),
			Lat: int32(binary.LittleEndian.Uint32(places)), Lng: int32(binary.LittleEndian.Uint32(places[4:])),
		}
		if text.broken {
			return ErrDamaged
		}
		if err := visit(record); err != nil {
			return err
		}
	}
	return nil
}

// unpack checks a chunk, leaves its text in r and returns its places.
func (r *Reader) unpack(chunk []byte) (places []byte, err error) {
	switch {
	case len(chunk) < headerBytes || string(chunk[:len(magic)]) != magic:
		return nil, ErrDamaged
	case chunk[len(magic)] != format:
		return nil, fmt.Errorf("the stored points have format %d, and this redrain reads format %d; use a newer redrain", chunk[len(magic)], format)
	case binary.LittleEndian.Uint64(chunk[checksumAt:]) != xxhash.Sum64(chunk[countAt:]):
		return nil, ErrDamaged
	}
	body, textAt := chunk[headerBytes:], int64(binary.LittleEndian.Uint32(chunk[countAt:]))*placeBytes
	if textAt > int64(len(body)) {
		return nil, ErrDamaged
	}
	if r.text, err = r.zstd.DecodeAll(body[textAt:], r.text[:0]); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return body[:textAt], nil
}

// cursor reads the text, and notes a fault where it would go out of bounds.
type cursor struct {
	rest   []byte
	broken bool
}

func (c *cursor) number(most int) int {
	n, size := binary.Uvarint(c.rest)
	if size <= 0 || n > uint64(most) {
		c.broken = true
		return 0
	}
	c.rest = c.rest[size:]
	return int(n)
}

func (c *cursor) field() []byte {
	n := c.number(len(c.rest))
	if n > len(c.rest) {
		c.broken = true
		return nil
	}
	field := c.rest[:n:n]
	c.rest = c.rest[n:]
	return field
}
