// Package atlas is the segment of districts: their ids, names and shapes.
// Opening one reads the ids and names; the shapes wait until they are needed.
package atlas

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/redrain/redrain/cache"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/poi/internal/chunk"
	"github.com/redrain/redrain/poi/internal/textlist"
)

const (
	idsSection    = "ids"
	namesSection  = "names"
	shapesSection = "shapes"
)

// Write fills a segment with districts, which are sorted by id.
func Write(out *cache.SegmentWriter, districts []geo.District) error {
	var ids, names, shapes []string
	for _, district := range districts {
		ids, names = append(ids, district.ID), append(names, district.Name)
		shapes = append(shapes, string(chunk.EncodeShape(district.Shape)))
	}
	return errors.Join(
		textlist.Write(out.Section(idsSection), ids),
		textlist.Write(out.Section(namesSection), names),
		textlist.Write(out.Section(shapesSection), shapes),
	)
}

// Districts is an open segment. It is safe for concurrent use.
type Districts struct {
	Segment *cache.Segment
	IDs     []string // sorted, on the heap
	// Locator returns an index of the shapes, in the order of IDs. Its first
	// call builds that index, and must come while the segment is mapped.
	Locator func() (*geo.Districts, error)
	names   []string
}

// Open opens a segment that [Write] filled.
func Open(segment *cache.Segment) (*Districts, error) {
	ids, idsErr := textlist.Read[string](segment.Section(idsSection))
	names, namesErr := textlist.Read[string](segment.Section(namesSection))
	if err := errors.Join(idsErr, namesErr); err != nil {
		return nil, fmt.Errorf("open the districts: %w", err)
	}
	if len(ids) != len(names) {
		return nil, fmt.Errorf("the districts have %d ids and %d names", len(ids), len(names))
	}
	d := &Districts{Segment: segment, IDs: ids, names: names}
	d.Locator = sync.OnceValues(d.indexShapes)
	return d, nil
}

// Name returns the name of a district.
func (d *Districts) Name(id string) (name string, ok bool) {
	i, ok := slices.BinarySearch(d.IDs, id)
	if !ok {
		return "", false
	}
	return d.names[i], true
}

func (d *Districts) indexShapes() (*geo.Districts, error) {
	shapes, err := textlist.Read[string](d.Segment.Section(shapesSection))
	if err != nil {
		return nil, fmt.Errorf("read the districts' shapes: %w", err)
	}
	if len(shapes) != len(d.IDs) {
		return nil, fmt.Errorf("the districts have %d ids and %d shapes", len(d.IDs), len(shapes))
	}
	districts := make([]geo.District, len(shapes))
	for i, id := range d.IDs {
		districts[i].ID = id
		if districts[i].Shape, err = chunk.DecodeShape([]byte(shapes[i])); err != nil {
			return nil, fmt.Errorf("district %q: %w", id, err)
		}
	}
	return geo.NewDistricts(districts), nil
}
