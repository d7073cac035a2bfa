package cache

import (
	"context"
	"fmt"
	"slices"
)

// builds are new outputs that wait to be published.
type builds map[*partState]*output

// publish makes fresh outputs current and, once every part has one, serves
// them. On an error nothing changes.
func (c *Cache[V]) publish(ctx context.Context, fresh builds) error {
	if err := c.swapping.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.swapping.Release(1)
	outputs := c.outputsWith(fresh)
	defer releaseAll(outputs)
	if allServable(outputs) {
		if err := c.serve(ctx, outputs); err != nil {
			return err
		}
	}
	for part, o := range fresh {
		part.replace(o.hold())
	}
	c.published.Add(1)
	return nil
}

// outputsWith returns each part's output, preferring a fresh one. The caller must release them.
func (c *Cache[V]) outputsWith(fresh builds) []*output {
	outputs := make([]*output, len(c.parts))
	for i, part := range c.parts {
		if o, ok := fresh[part]; ok {
			outputs[i] = o.hold()
		} else {
			outputs[i] = part.holdOutput()
		}
	}
	return outputs
}

func (c *Cache[V]) serve(ctx context.Context, outputs []*output) error {
	if s := c.serving.Load(); s != nil && s.sameSegments(outputs) {
		// Only revisions have changed. Record them, so that a restart need not build.
		return c.record(&Generation{number: s.number, builtAt: s.builtAt, outputs: outputs})
	}
	select {
	case <-c.drained: // so that at most two generations are mapped
	case <-ctx.Done():
		return fmt.Errorf("wait for the leases of an old generation: %w", ctx.Err())
	}
	next, err := c.load(&Generation{number: c.number + 1, builtAt: c.options.Now(), outputs: outputs})
	if err != nil {
		return err
	}
	if err := c.record(next.Generation); err != nil {
		return err
	}
	c.number = next.number
	c.swap(next)
	c.options.Logger.Info("serving a new generation", "generation", next.number)
	return nil
}

func (c *Cache[V]) load(g *Generation) (*served[V], error) {
	if err := g.checkNames(); err != nil {
		return nil, err
	}
	// A repaired segment has its old hash but a new mapping, so a view that
	// holds the old one must not be reused.
	var previous V
	if s := c.serving.Load(); s != nil && !slices.ContainsFunc(s.outputs, (*output).damaged) {
		previous = s.view
	}
	next := &served[V]{Generation: g, idle: make(chan struct{}, 1)}
	err := Guard(func() (err error) {
		if next.view, err = c.options.Load(g, previous); err == nil && c.options.Version != nil {
			next.version = c.options.Version(g, next.view)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("load generation %d: %w", g.number, err)
	}
	return next, nil
}

// record writes a generation's manifest.
func (c *Cache[V]) record(g *Generation) error {
	m := manifest{Number: g.number, BuiltAt: g.builtAt, Parts: map[string]manifestPart{}}
	for i, o := range g.outputs {
		part := manifestPart{Revision: []byte(o.revision)}
		for name, segment := range o.segments {
			part.Segments = append(part.Segments, manifestSegment{[]byte(name), segment.hash, segment.Size()})
		}
		m.Parts[c.parts[i].Name()] = part
	}
	if err := c.store.writeManifest(m); err != nil {
		return fmt.Errorf("write the manifest: %w", err)
	}
	return nil
}

// swap serves next, or nothing, and drains the old generation in the background.
func (c *Cache[V]) swap(next *served[V]) {
	if next != nil {
		for _, o := range next.outputs {
			o.hold()
		}
	}
	old := c.serving.Swap(next)
	close(*c.swapped.Swap(new(make(chan struct{}))))
	if old == nil {
		return
	}
	earlier, drained := c.drained, make(chan struct{})
	c.drained = drained
	go func() {
		old.drain()
		<-earlier
		close(drained)
	}()
}
