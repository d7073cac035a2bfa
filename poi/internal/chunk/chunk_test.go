package chunk

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cespare/xxhash/v2"
	"github.com/paulmach/orb"

	"github.com/redrain/redrain/geo"
)

func pack(t *testing.T, records []Record) (chunks [][]byte) {
	w, err := NewWriter(func(chunk []byte) error { chunks = append(chunks, bytes.Clone(chunk)); return nil })
	for i := 0; err == nil && i < len(records); i++ {
		err = w.Add(records[i])
	}
	if err != nil || w.Flush() != nil {
		t.Fatalf("could not pack: %v", err)
	}
	return chunks
}

func TestAChunkThatIsNotStoredFailsTheWriter(t *testing.T) {
	const chunks = 3
	for failing := range chunks {
		emitted := 0
		w, err := NewWriter(func([]byte) error {
			if emitted++; emitted == failing+1 {
				return io.ErrClosedPipe
			}
			return nil
		})
		for i := 0; err == nil && i < chunks; i++ {
			err = w.Add(Record{Name: make([]byte, fullBytes)})
		}
		if err = cmp.Or(err, w.Flush()); !errors.Is(err, io.ErrClosedPipe) || emitted != failing+1 {
			t.Errorf("chunk %d failed, and the writer emitted %d and gave %v", failing+1, emitted, err)
		}
	}
}

func show(r Record) string {
	return fmt.Sprintf("%s|%s|%s|%d|%d", r.ID, r.Name, r.District, r.Lat, r.Lng)
}

func unpack(chunks ...[]byte) (shown []string, err error) {
	r, err := NewReader()
	for i := 0; err == nil && i < len(chunks); i++ {
		err = r.Each(chunks[i], func(r Record) error { shown = append(shown, show(r)); return nil })
	}
	return shown, err
}

func TestRecordsComeBackFromSmallChunks(t *testing.T) {
	noise := rand.NewChaCha8([32]byte{})
	random := rand.New(noise)
	var records []Record
	var want []string
	for i := range 5000 {
		r := Record{ID: fmt.Append(nil, "store-", i), Name: make([]byte, random.IntN(1024)), Lat: -random.Int32(), Lng: random.Int32()}
		if _, err := noise.Read(r.Name); err != nil {
			t.Fatal(err)
		}
		r.District = r.ID[:i%3]
		records, want = append(records, r), append(want, show(r))
	}
	chunks := pack(t, records)
	if got, err := unpack(chunks...); err != nil || !slices.Equal(got, want) {
		t.Fatalf("got %d records, or other ones: %v", len(got), err)
	}
	for _, chunk := range chunks {
		if len(chunk) > 1<<20 {
			t.Errorf("a chunk has %d bytes", len(chunk))
		}
	}
}

// Databases hold chunks of format 1, so this one must always be readable.
func TestFormatOne(t *testing.T) {
	chunk, err := hex.DecodeString("5252504301cdd4701be343a5980200000001000000feffffff030000000400000028b52ffd00009100000002613105436166c3a90230310101320000")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := unpack(chunk); err != nil || !slices.Equal(got, []string{"a1|Café|01|1|-2", "a2|||3|4"}) {
		t.Errorf("got %q: %v", got, err)
	}
}

func eachDamage(data []byte, check func(damaged []byte)) {
	for i := range data {
		check(data[:i])
		flipped := bytes.Clone(data)
		flipped[i] ^= 4
		check(flipped)
	}
}

func TestDamagedChunkYieldsNoRecord(t *testing.T) {
	chunk := pack(t, []Record{{ID: []byte("a1"), Name: []byte("Café"), District: []byte("01"), Lat: 1, Lng: -2}, {ID: []byte("a2"), Lat: 3, Lng: 4}})[0]
	eachDamage(chunk, func(damaged []byte) {
		if got, err := unpack(damaged); err == nil || len(got) > 0 {
			t.Errorf("%x gave %q: %v", damaged, got, err)
		}
	})
}

func TestShapes(t *testing.T) {
	shape := orb.MultiPolygon{{{{-180, -90}, {180, 90}, {0.0000001, 1}}, {{1, 1}, {2, 2}, {1, 2}}}, {{{4.21336, 49.01408}}}}
	data := EncodeShape(shape)
	if got, err := DecodeShape(data); err != nil || !got.Equal(shape) {
		t.Errorf("got %v: %v", got, err)
	}
	eachDamage(data, func(damaged []byte) {
		if got, err := DecodeShape(damaged); err == nil {
			t.Errorf("%x gave %v", damaged, got)
		}
	})
}

// FuzzDecodeShape mends the checksum, to reach the code behind it.
func FuzzDecodeShape(f *testing.F) {
	box := orb.Bound{Min: orb.Point{121, 31}, Max: orb.Point{122, 32}}
	f.Add(EncodeShape(orb.MultiPolygon{box.ToPolygon(), {box.Pad(1).ToRing(), box.ToRing()}})[shapeHeaderBytes:])
	f.Fuzz(func(t *testing.T, body []byte) {
		shape, err := DecodeShape(append(binary.LittleEndian.AppendUint64([]byte{shapeFormat}, xxhash.Sum64(body)), body...))
		if err != nil {
			return
		}
		if again, err := DecodeShape(EncodeShape(shape)); err != nil || !again.Equal(shape) {
			t.Errorf("%v comes back as %v, %v", shape, again, err)
		}
		geo.NewDistricts([]geo.District{{ID: "a", Shape: shape}}).Locate(geo.Point{Lat: 31.5, Lng: 121.5})
	})
}
