package cache

import (
	"context"
	"slices"
)

// auditEveryPolls is how often Run looks for deleted or altered files.
const auditEveryPolls = 10

// audit checks every segment, and stops serving a corrupt one: wrong answers
// are worse than none. The parts see the damage at their next poll.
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
			if err := c.swapping.take(ctx); err != nil {
				return err
			}
			c.withdrawCorrupt()
			c.swapping.give()
		}
	}
	return ctx.Err()
}

func (c *Cache[V]) checkSegment(ctx context.Context, segment *Segment) {
	if segment.damaged() {
		return
	}
	// Any other error, such as running out of descriptors, is no verdict.
	if err := segment.check(ctx); err != nil && segment.damaged() {
		c.logDamage(err)
	}
}

func (c *Cache[V]) logDamage(err error) {
	c.options.Logger.Warn("a segment is damaged and will be rebuilt", "error", err)
}

// withdrawCorrupt needs the turn to swap.
func (c *Cache[V]) withdrawCorrupt() {
	if s := c.serving.Load(); s != nil && slices.ContainsFunc(s.outputs, (*output).corrupt) {
		c.options.Logger.Error("serving nothing until a corrupt segment is rebuilt", "generation", s.number)
		c.swap(nil)
	}
}

// dropCorrupt unmaps a part's corrupt segments ahead of its build, because
// Windows replaces no mapped file.
func (c *Cache[V]) dropCorrupt(ctx context.Context, part *partState) error {
	if !part.output.corrupt() {
		return nil
	}
	if err := c.swapping.take(ctx); err != nil {
		return err
	}
	defer c.swapping.give()
	c.withdrawCorrupt()
	part.replace(part.output.salvage())
	return nil
}
