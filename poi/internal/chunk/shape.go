package chunk

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/cespare/xxhash/v2"
	"github.com/paulmach/orb"

	"github.com/redrain/redrain/geo"
)

const (
	shapeFormat      = 1
	shapeHeaderBytes = 1 + 8
)

var errDamagedShape = errors.New("the stored boundary is damaged; import the districts again")

// District is a boundary as it is stored.
type District struct {
	ID, Name string
	Shape    []byte // from EncodeShape
}

// Decode unpacks the district's shape.
func (d District) Decode() (geo.District, error) {
	shape, err := DecodeShape(d.Shape)
	if err != nil {
		return geo.District{}, fmt.Errorf("district %q: %w", d.ID, err)
	}
	return geo.District{ID: d.ID, Name: d.Name, Shape: shape}, nil
}

// EncodeShape packs a boundary, for the database and for the segment of districts alike:
//
//	0          1                        9
//	┌──────────┬────────────────────────┬──────────────────────────────────────────────────────────────┐
//	│ format 1 │ xxhash of the rest u64 │ polygons × ( rings × ( vertices × ( lng step, lat step ) ) ) │
//	└──────────┴────────────────────────┴──────────────────────────────────────────────────────────────┘
//
// The hash is little-endian. Each list follows its length, a uvarint. A step is a signed
// varint: the distance from the vertex before, in units.
func EncodeShape(shape orb.MultiPolygon) []byte {
	data := binary.AppendUvarint(make([]byte, shapeHeaderBytes), uint64(len(shape)))
	var last [2]int64
	for _, polygon := range shape {
		data = binary.AppendUvarint(data, uint64(len(polygon)))
		for _, ring := range polygon {
			data = binary.AppendUvarint(data, uint64(len(ring)))
			for _, vertex := range ring {
				at := [2]int64{int64(Units(vertex[0])), int64(Units(vertex[1]))}
				data = binary.AppendVarint(binary.AppendVarint(data, at[0]-last[0]), at[1]-last[1])
				last = at
			}
		}
	}
	data[0] = shapeFormat
	binary.LittleEndian.PutUint64(data[1:], xxhash.Sum64(data[shapeHeaderBytes:]))
	return data
}

// DecodeShape is the inverse of EncodeShape.
func DecodeShape(data []byte) (orb.MultiPolygon, error) {
	if len(data) < shapeHeaderBytes || data[0] != shapeFormat ||
		binary.LittleEndian.Uint64(data[1:]) != xxhash.Sum64(data[shapeHeaderBytes:]) {
		return nil, errDamagedShape
	}
	c := cursor{rest: data[shapeHeaderBytes:]}
	var lng, lat int64
	shape := make(orb.MultiPolygon, c.number(len(c.rest)))
	for p := range shape {
		shape[p] = make(orb.Polygon, c.number(len(c.rest)))
		for r := range shape[p] {
			ring := make(orb.Ring, c.number(len(c.rest)))
			for v := range ring {
				lng, lat = lng+c.step(), lat+c.step()
				ring[v] = orb.Point{Degrees(int32(lng)), Degrees(int32(lat))}
			}
			shape[p][r] = ring
		}
	}
	if c.broken {
		return nil, errDamagedShape
	}
	return shape, nil
}

func (c *cursor) step() int64 {
	n, size := binary.Varint(c.rest)
	if size <= 0 {
		c.broken = true
		return 0
	}
	c.rest = c.rest[size:]
	return n
}
