package cache

import (
	"fmt"
	"maps"
	"slices"
	"sync/atomic"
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

// output is the segments of one part at one revision, with a reference count.
// Generations share it whole, so swapping one part does not touch another's segments.
type output struct {
	store    *store
	revision string
	segments map[string]*Segment
	partial  bool // some segments were damaged and are left out
	holders  atomic.Int64
}

// newOutput returns an empty output, which the caller must release.
func newOutput(store *store, revision string) *output {
	o := &output{store: store, revision: revision, segments: map[string]*Segment{}}
	return o.hold()
}

func (o *output) hold() *output {
	o.holders.Add(1)
	return o
}

func (o *output) release() {
	if o.holders.Add(-1) == 0 {
		for _, segment := range o.segments {
			o.store.release(segment)
		}
	}
}

func releaseAll(outputs []*output) {
	for _, o := range outputs {
		o.release()
	}
}

func (o *output) corrupt() bool {
	for _, segment := range o.segments {
		if segment.corrupt.Load() {
			return true
		}
	}
	return false
}

func (o *output) damaged() bool {
	for _, segment := range o.segments {
		if segment.damaged() {
			return true
		}
	}
	return false
}

// allServable reports whether outputs may be made into a generation.
func allServable(outputs []*output) bool {
	return !slices.ContainsFunc(outputs, func(o *output) bool { return o.partial || o.corrupt() })
}

// current reports whether building that revision would change nothing.
func (o *output) current(revision string) bool {
	return o.revision == revision && !o.partial && !o.damaged()
}

// salvage returns a partial output of the segments that are not damaged.
func (o *output) salvage() *output {
	rest := newOutput(o.store, o.revision)
	rest.partial = true
	for name, segment := range o.segments {
		if !segment.damaged() {
			o.store.hold(segment)
			rest.segments[name] = segment
		}
	}
	return rest
}
