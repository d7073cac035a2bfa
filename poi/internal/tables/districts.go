package tables

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/redrain/redrain/cache"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/poi/internal/chunk"
)

const (
	idsSection    = "ids"
	namesSection  = "names"
	shapesSection = "shapes"
)

// Districts is the open segment of districts, and is safe for concurrent use. Its sections
// "ids", "names" and "shapes" are text lists in the order of the ids; [chunk.EncodeShape]
// describes a shape. Opening reads the ids and names. Shapes are decoded when they are first needed.
type Districts struct {
	Segment *cache.Segment
	IDs     []string // sorted, on the heap
	// Locator returns an index of the shapes, in the order of IDs. Its first
	// call builds that index, and must come while the segment is mapped.
	Locator func() (*geo.Districts, error)
	names   []string
}

// WriteDistricts fills a segment with districts, which are sorted by id.
func WriteDistricts(out *cache.SegmentWriter, districts []geo.District) error {
	var ids, names, shapes []string
	for _, district := range districts {
		ids, names = append(ids, district.ID), append(names, district.Name)
		shapes = append(shapes, string(chunk.EncodeShape(district.Shape)))
	}
	return errors.Join(
		writeTexts(out.Section(idsSection), ids),
		writeTexts(out.Section(namesSection), names),
		writeTexts(out.Section(shapesSection), shapes),
	)
}

// OpenDistricts opens a segment that [WriteDistricts] filled.
func OpenDistricts(segment *cache.Segment) (*Districts, error) {
	ids, idsErr := readTexts[string](segment.Section(idsSection))
	names, namesErr := readTexts[string](segment.Section(namesSection))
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
	shapes, err := readTexts[string](d.Segment.Section(shapesSection))
	if err != nil {
		return nil, fmt.Errorf("read the districts' shapes: %w", err)
	}
	if len(shapes) != len(d.IDs) {
		return nil, fmt.Errorf("the districts have %d ids and %d shapes", len(d.IDs), len(shapes))
	}
	districts := make([]geo.District, len(shapes))
	for i, id := range d.IDs {
		if districts[i], err = (chunk.District{ID: id, Shape: []byte(shapes[i])}).Decode(); err != nil {
			return nil, err
		}
	}
	return geo.NewDistricts(districts), nil
}
