package poi

import (
	"errors"

	"github.com/redrain/redrain/cache"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/poi/internal/tables"
)

// Boundary is where an imported district lies, and in which other.
type Boundary struct {
	Name string
	// Spot is well inside it. It is nil for one that encloses nothing.
	Spot *geo.Point
	// Parent is the id of the smallest larger boundary that holds it, or "".
	Parent string
}

// Boundaries returns all boundaries by id. The map may outlive the lease, but is shared and must not be changed.
func (ix *Index) Boundaries() map[string]Boundary { return ix.boundaries }

// FirstIn returns where the first of a set's POIs with this chain of districts lies.
// The first call for a set reads it until it has met every chain.
func (ix *Index) FirstIn(set string, districts geo.DistrictChain) (point geo.Point, ok bool) {
	if table, built := ix.setsByID[set]; built {
		point, ok = table.FirstPoints()[districts]
	}
	return point, ok
}

func (ix *Index) openBoundaries(g *cache.Generation, previous *Index) error {
	if ix.boundaries = previous.boundaries; ix.districts == previous.districts {
		return nil
	}
	if ix.boundaries = nil; ix.districts == nil {
		return nil
	}
	segment, ok := g.Segment(nestingSegment)
	if !ok {
		return errors.New("the generation does not say how its districts nest")
	}
	nesting, err := tables.ReadNesting(segment, ix.districts)
	if err != nil {
		return err
	}
	ix.boundaries = make(map[string]Boundary, len(nesting))
	for i, n := range nesting {
		boundary := Boundary{Spot: n.Spot}
		if n.Parent >= 0 {
			boundary.Parent = ix.districts.IDs[n.Parent]
		}
		boundary.Name, _ = ix.districts.Name(ix.districts.IDs[i])
		ix.boundaries[ix.districts.IDs[i]] = boundary
	}
	return nil
}
