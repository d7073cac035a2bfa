// Package chains works out each POI's [geo.DistrictChain]. The builder, the
// census and the report of an import all use it, so that they agree.
package chains

import (
	"encoding/binary"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/poi/internal/chunk"
)

// MaxLength is how many boundaries count for one point: the smallest that hold it.
// The census has room for that many ids of 128 bytes.
const MaxLength = 32

// Finder gives each distinct chain a number, so that a large set makes a few
// strings and not one for each point. It is for one goroutine at a time.
type Finder struct {
	// Chains are by number, in the order in which they were met. Number 0 is the empty chain.
	Chains []geo.DistrictChain

	shapes       *geo.Districts
	ids          []string
	byBoundaries map[string]uint32 // by the boundaries' indexes, packed
	byChain      map[geo.DistrictChain]uint32
	boundaries   []int
	key          []byte
}

// NewFinder takes the index of some boundaries, and their ids in the same order.
func NewFinder(shapes *geo.Districts, ids []string) *Finder {
	return &Finder{
		Chains: []geo.DistrictChain{""}, shapes: shapes, ids: ids,
		byBoundaries: map[string]uint32{}, byChain: map[geo.DistrictChain]uint32{"": 0},
	}
}

// ForDistricts indexes boundaries for a new Finder.
func ForDistricts(districts []geo.District) *Finder {
	ids := make([]string, len(districts))
	for i := range districts {
		ids[i] = districts[i].ID
	}
	return NewFinder(geo.NewDistricts(districts), ids)
}

// Chain returns the boundaries that hold a POI or, outside all of them, the district that its file named.
func (f *Finder) Chain(r chunk.Record) geo.DistrictChain {
	number := f.Number(r)
	return f.Chains[number]
}

// Number returns the place of [Finder.Chain] in Chains.
func (f *Finder) Number(r chunk.Record) uint32 {
	f.boundaries = f.shapes.LocateAll(f.boundaries[:0], r.Point())
	if len(f.boundaries) == 0 {
		if number, ok := f.byChain[geo.DistrictChain(r.District)]; ok {
			return number
		}
		return f.numberOf(geo.DistrictChain(r.District))
	}
	f.boundaries, f.key = f.boundaries[:min(len(f.boundaries), MaxLength)], f.key[:0]
	for _, boundary := range f.boundaries {
		f.key = binary.LittleEndian.AppendUint32(f.key, uint32(boundary))
	}
	number, ok := f.byBoundaries[string(f.key)]
	if !ok {
		ids := make([]string, len(f.boundaries))
		for i, boundary := range f.boundaries {
			ids[i] = f.ids[boundary]
		}
		number = f.numberOf(geo.NewDistrictChain(ids...))
		f.byBoundaries[string(f.key)] = number
	}
	return number
}

func (f *Finder) numberOf(chain geo.DistrictChain) uint32 {
	number, ok := f.byChain[chain]
	if !ok {
		number = uint32(len(f.Chains))
		f.Chains, f.byChain[chain] = append(f.Chains, chain), number
	}
	return number
}
