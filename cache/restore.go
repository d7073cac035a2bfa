package cache

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"slices"
)

// eagerCheckBytes is how much Open reads through, smallest segments first.
// The rest is served on the strength of its headers until Run has checked it.
const eagerCheckBytes = 32 << 20

// restore takes up what the manifest names. Whatever is amiss is left for the
// builder, since segments are derived data.
func (c *Cache[V]) restore() {
	last, err := c.store.readManifest()
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			c.options.Logger.Warn("cannot read the manifest; rebuilding all segments", "error", err)
		}
		last = manifest{}
	}
	c.number = last.Number
	for _, part := range c.options.Parts {
		c.parts = append(c.parts, &partState{Part: part, updating: make(turn, 1), output: c.reopen(last, part.Name())})
	}
	c.checkSmallSegments()
	outputs := c.outputsWith(nil)
	defer releaseAll(outputs)
	if !allServable(outputs) {
		return
	}
	next, err := c.load(&Generation{number: last.Number, builtAt: last.BuiltAt, outputs: outputs})
	if err != nil {
		c.options.Logger.Warn("cannot load the last generation; rebuilding all segments", "error", err)
		for _, part := range c.parts {
			part.replace(c.reopen(manifest{}, part.Name()))
		}
		return
	}
	c.swap(next)
}

// reopen maps the segments that a manifest lists for a part.
func (c *Cache[V]) reopen(m manifest, partName string) *output {
	part, listed := m.Parts[partName]
	o := newOutput(c.store, string(part.Revision))
	o.partial = !listed
	for _, entry := range part.Segments {
		if !isHash(entry.Hash) {
			o.partial = true
			continue
		}
		segment, err := c.store.install(c.store.path(entry.Hash), entry.Hash)
		if err != nil {
			c.logDamage(err)
			o.partial = true
			continue
		}
		o.segments[string(entry.Name)] = segment
	}
	return o
}

func (c *Cache[V]) checkSmallSegments() {
	bySize := func(a, b *Segment) int { return cmp.Compare(a.Size(), b.Size()) }
	budgetBytes := int64(eagerCheckBytes)
	for _, segment := range slices.SortedFunc(maps.Values(c.store.mapped), bySize) {
		if budgetBytes -= segment.Size(); budgetBytes < 0 {
			return
		}
		c.checkSegment(c.closing, segment)
	}
}
