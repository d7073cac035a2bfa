package chunk

import (
	"encoding/binary"
	"testing"

	"github.com/cespare/xxhash/v2"
	"github.com/paulmach/orb"

	"github.com/redrain/redrain/geo"
)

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
