package cache

import (
	"fmt"
	"maps"
	"slices"
	"time"
)

// Generation is the segments of all parts at one moment.
type Generation struct {
	number  uint64
	builtAt time.Time
	outputs []*output // in the order of the parts
}

// Segment returns the segment of that name. One that has not changed is the
// same *Segment as in the previous view's generation, with the same bytes.
func (g *Generation) Segment(name string) (*Segment, bool) {
	for _, o := range g.outputs {
		if segment, ok := o.segments[name]; ok {
			return segment, true
		}
	}
	return nil, false
}

// Names returns the names of all segments, sorted.
func (g *Generation) Names() []string {
	var names []string
	for _, o := range g.outputs {
		names = slices.AppendSeq(names, maps.Keys(o.segments))
	}
	slices.Sort(names)
	return names
}

// Number counts the folder's generations from 1, across restarts.
func (g *Generation) Number() uint64 { return g.number }

// checkNames refuses a name that two parts use.
func (g *Generation) checkNames() error {
	for i, o := range g.outputs {
		for _, earlier := range g.outputs[:i] {
			for name := range o.segments {
				if earlier.segments[name] != nil {
					return fmt.Errorf("two parts have a segment named %q", name)
				}
			}
		}
	}
	return nil
}

// sameSegments reports whether outputs would serve exactly what g does.
func (g *Generation) sameSegments(outputs []*output) bool {
	return slices.EqualFunc(g.outputs, outputs, func(a, b *output) bool {
		return a == b || maps.Equal(a.segments, b.segments)
	})
}
