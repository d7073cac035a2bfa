package tables

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/redrain/redrain/cache"
	"github.com/redrain/redrain/geo"
)

const nestingSection = "nesting"

// WriteNesting fills a segment with one section, "nesting": each district's [geo.Nesting] as JSON, in the order of the ids.
func WriteNesting(out *cache.SegmentWriter, districts *Districts) error {
	shapes, err := districts.Locator()
	if err != nil {
		return err
	}
	return json.NewEncoder(out.Section(nestingSection)).Encode(shapes.Nest())
}

// ReadNesting reads a segment that [WriteNesting] filled.
func ReadNesting(segment *cache.Segment, districts *Districts) (nesting []geo.Nesting, err error) {
	if err := json.Unmarshal(segment.Section(nestingSection), &nesting); err != nil {
		return nil, fmt.Errorf("read how the districts nest: %w", err)
	}
	if len(nesting) != len(districts.IDs) || slices.ContainsFunc(nesting, func(n geo.Nesting) bool { return n.Parent >= len(nesting) }) {
		return nil, errors.New("the nesting does not match the districts")
	}
	return nesting, nil
}
