package poi

import (
	"iter"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/bitset"
)

// slotBytes is less than any record has, so that offsets divided by it still differ.
const slotBytes = 8

// Slot numbers a POI within its set, in one generation. A search knows
// the number from the grid alone, and so need not read the POI to pass it over.
type Slot struct {
	Number    uint64
	ID        []byte // mapped
	Districts geo.DistrictChain
}

// Slots yields the POIs of a set in the order of their ids.
func (ix *Index) Slots(set string) iter.Seq[Slot] {
	return func(yield func(Slot) bool) {
		table, ok := ix.setsByID[set]
		if !ok {
			return
		}
		for offset, row := range table.All() {
			if id, _ := table.Records().At(offset); !yield(Slot{offset / slotBytes, id, table.Chains[row.Chain]}) {
				return
			}
		}
	}
}

// SetDigest changes with a set's [Index.Slots]. It is "" for a set that has not been built.
func (ix *Index) SetDigest(set string) string {
	if table, ok := ix.setsByID[set]; ok {
		return table.Segment.Hash()
	}
	return ""
}

// Filter narrows a task to some of the POIs where it is otherwise live.
type Filter struct {
	// AnyOf, unless it is empty, keeps only the POIs whose [Slot] number is in one of its sets.
	AnyOf []bitset.Set
	// Except holds the ids of POIs to leave out.
	Except map[string]bool
}

// KeepsSlot reports whether AnyOf keeps the POI with a slot number.
func (f *Filter) KeepsSlot(number uint64) bool {
	for _, slots := range f.AnyOf {
		if slots.Has(number) {
			return true
		}
	}
	return len(f.AnyOf) == 0
}

func (f *Filter) keeps(ix *Index, c *candidate) bool {
	if len(f.Except) > 0 {
		if id, _ := ix.sets[c.set].records.At(c.offset); f.Except[string(id)] {
			return false
		}
	}
	return f.KeepsSlot(c.offset / slotBytes)
}
