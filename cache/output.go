package cache

import "sync/atomic"

// output is the segments of one part at one revision. Generations share it
// whole, so swapping one part does not touch the segments of another.
type output struct {
	store    *store
	revision string
	segments map[string]*Segment
	partial  bool // some segments were damaged and are left out
	holders  atomic.Int64
}

// newOutput returns an empty output that its caller holds.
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

func (o *output) has(matches func(*Segment) bool) bool {
	for _, segment := range o.segments {
		if matches(segment) {
			return true
		}
	}
	return false
}

func (o *output) corrupt() bool { return o.has(func(s *Segment) bool { return s.corrupt.Load() }) }
func (o *output) damaged() bool { return o.has((*Segment).damaged) }

// servable reports whether a generation may be made with the output.
func (o *output) servable() bool { return !o.partial && !o.corrupt() }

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

func releaseAll(outputs []*output) {
	for _, o := range outputs {
		o.release()
	}
}
