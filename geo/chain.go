package geo

import (
	"iter"
	"strings"
)

// chainSeparator is a control character, which no district's id may hold.
const chainSeparator = "\x1f"

// DistrictChain lists the ids of the districts that hold a point, from the
// smallest to the largest: a district, its city, its province. One id alone is
// a chain, and "" is the chain of a point in no district.
type DistrictChain string

// NewDistrictChain joins ids, which come smallest first and hold no control characters.
func NewDistrictChain(ids ...string) DistrictChain {
	return DistrictChain(strings.Join(ids, chainSeparator))
}

// Smallest returns the first id, or "" for none.
func (c DistrictChain) Smallest() string {
	id, _, _ := strings.Cut(string(c), chainSeparator)
	return id
}

// All yields the ids, smallest first.
func (c DistrictChain) All() iter.Seq[string] {
	return func(yield func(string) bool) {
		for id, rest := "", string(c); rest != ""; {
			if id, rest, _ = strings.Cut(rest, chainSeparator); !yield(id) {
				return
			}
		}
	}
}
