package cache

import (
	"context"
	"slices"
)

const damageWarning = "a segment is damaged and will be rebuilt"

// audit checks every segment, and stops serving a corrupt one: wrong answers
// are worse than none. Its part is rebuilt at the next poll.
func (c *Cache[V]) audit(ctx context.Context) error {
	if err := c.lock.renew(); err != nil {
		c.options.Logger.Warn("cannot keep other servers out of the segment folder", "error", err)
	}
	outputs := c.outputsWith(nil)
	defer releaseAll(outputs)
	for _, o := range outputs {
		for _, segment := range o.segments {
			c.checkSegment(ctx, segment)
		}
		if o.corrupt() {
			if err := c.withdrawCorrupt(ctx); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

func (c *Cache[V]) checkSegment(ctx context.Context, segment *Segment) {
	if segment.damaged() {
		return
	}
	// Other errors, such as running out of descriptors, say nothing about the file.
	if err := segment.check(ctx); err != nil && segment.damaged() {
		c.options.Logger.Warn(damageWarning, "error", err)
	}
}

// withdrawCorrupt stops serving a generation that has a corrupt segment.
func (c *Cache[V]) withdrawCorrupt(ctx context.Context) error {
	if err := c.swapping.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.swapping.Release(1)
	if s := c.serving.Load(); s != nil && slices.ContainsFunc(s.outputs, (*output).corrupt) {
		c.options.Logger.Error("serving nothing until a corrupt segment is rebuilt", "generation", s.number)
		c.swap(nil)
	}
	return nil
}

// dropCorrupt unmaps a part's corrupt segments before its build, because
// Windows cannot replace a mapped file.
func (c *Cache[V]) dropCorrupt(ctx context.Context, part *partState) error {
	if !part.output.corrupt() {
		return nil
	}
	err := c.withdrawCorrupt(ctx)
	if err == nil {
		part.replace(part.output.salvage())
	}
	return err
}
