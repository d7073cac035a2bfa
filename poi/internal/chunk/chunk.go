// Package chunk packs POIs and boundaries into the blobs that the database holds.
//
// A chunk is a run of POIs. It stands alone, and one that was damaged is refused
// before any of its records is handed out.
//
//	"RRPC" | format: 1 byte | xxhash of the rest: 8 | records: 4 | places | text
//
// Numbers are little-endian. The places are 4 bytes of latitude and 4 of
// longitude for each record. The text is one zstd frame that holds, for each
// record, how many bytes its id shares with the one before, and then the rest
// of the id, the name and the district, each after its length, all as uvarints.
//
// That is format 1. A chunk in which some POI has attributes has format 2: its text
// starts with one more field, which holds each record's attributes after their length.
package chunk

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/sync/errgroup"

	"github.com/redrain/redrain/geo"
)

const (
	magic = "RRPC"

	plainFormat      = 1
	attributesFormat = 2

	checksumAt  = len(magic) + 1
	countAt     = checksumAt + 8
	headerBytes = countAt + 4
	placeBytes  = 8

	// fullBytes keeps a chunk far below MySQL's smallest packet limit of
	// 4 MiB, even if it does not compress and every byte needs escaping.
	fullBytes    = 768 << 10
	maxTextBytes = 4 << 20
)

// UnitsPerDegree makes a unit, also called E7, about a centimetre of latitude.
const UnitsPerDegree = 1e7

// Record is one POI as it is stored.
type Record struct {
	ID, Name []byte
	District []byte // from the file's own column, not from a boundary
	Lat, Lng int32  // WGS-84, in units

	Attributes []byte // as package attribute packs them
}

// Point returns where the POI lies.
func (r Record) Point() geo.Point {
	return geo.Point{Lat: Degrees(r.Lat), Lng: Degrees(r.Lng)}
}

// Units rounds an angle of at most 180 degrees to whole units.
func Units(degrees float64) int32 { return int32(math.Round(degrees * UnitsPerDegree)) }

// Degrees is the inverse of Units.
func Degrees(units int32) float64 { return float64(units) / UnitsPerDegree }

// Writer cuts a stream of small records into chunks. It packs and emits each on
// another goroutine, while the next one fills.
type Writer struct {
	filling columns
	lastID  []byte

	packing errgroup.Group // owns the fields below until it is waited for
	full    columns
	emit    func(chunk []byte) error
	zstd    *zstd.Encoder
	packed  []byte
}

// columns are the records of a chunk before it is packed.
type columns struct {
	places, text []byte
	attributes   []byte // empty until a record has some
}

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
	if len(c.attributes) > 0 {
		c.attributes = appendField(c.attributes, r.Attributes)
	} else if len(r.Attributes) > 0 {
		before := len(c.places)/placeBytes - 1 // records, whose attributes have the length 0
		c.attributes = appendField(append(c.attributes, make([]byte, before)...), r.Attributes)
	}
	if len(c.places)+len(c.text)+len(c.attributes) < fullBytes {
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
	w.full, w.filling, w.lastID = w.filling, columns{w.full.places[:0], w.full.text[:0], w.full.attributes[:0]}, w.lastID[:0]
	w.packing.Go(func() error { return w.emit(w.pack(w.full)) })
	return nil
}

func (w *Writer) pack(c columns) []byte {
	header := [headerBytes]byte{len(magic): plainFormat}
	if len(c.attributes) > 0 {
		header[len(magic)] = attributesFormat
		c.text = append(appendField(nil, c.attributes), c.text...)
	}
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
	text, hasAttributes := cursor{rest: r.text}, chunk[len(magic)] == attributesFormat
	var attributes cursor
	if hasAttributes {
		attributes.rest = text.field()
	}
	for ; len(places) > 0; places = places[placeBytes:] {
		r.id = append(r.id[:text.number(len(r.id))], text.field()...)
		record := Record{
			ID: r.id, Name: text.field(), District: text.field(),
			Lat: int32(binary.LittleEndian.Uint32(places)), Lng: int32(binary.LittleEndian.Uint32(places[4:])),
		}
		if hasAttributes {
			record.Attributes = attributes.field()
		}
		if text.broken || attributes.broken {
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
	case chunk[len(magic)] != plainFormat && chunk[len(magic)] != attributesFormat:
		return nil, fmt.Errorf("the stored points have format %d, and this redrain reads up to format %d; use a newer redrain", chunk[len(magic)], attributesFormat)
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
