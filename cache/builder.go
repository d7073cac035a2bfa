package cache

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// pollTimeout ends a poll that a database will never answer.
const pollTimeout = 5 * time.Second

// Run is the builder. Each part is polled and built on its own, so a quick one
// never waits for a slow one. Failures are logged, shown by Status and tried
// again. Run returns nil when ctx ends or the cache is closed.
func (c *Cache[V]) Run(ctx context.Context) error {
	err := c.work(ctx, func(ctx context.Context) error {
		var loops sync.WaitGroup
		news := c.watchSources(ctx, &loops)
		loops.Go(func() { repeat(ctx, auditEveryPolls*c.options.Poll, nil, c.audit) })
		for _, part := range c.parts {
			loops.Go(func() {
				repeat(ctx, c.options.Poll, news, func(ctx context.Context) error { return c.poll(ctx, part) })
			})
		}
		loops.Wait()
		return nil
	})
	if errors.Is(err, errClosed) { // Close may overtake a Run that was just started
		return nil
	}
	return err
}

// watchSources returns a channel that tells a follower not to wait for its next poll.
func (c *Cache[V]) watchSources(ctx context.Context, loops *sync.WaitGroup) <-chan struct{} {
	news := make(chan struct{}, 1)
	for source := range c.options.Follow.Sources {
		loops.Go(func() {
			c.follower.watch(ctx, source, func() {
				select {
				case news <- struct{}{}:
				default:
				}
			})
		})
	}
	return news
}

// repeat runs step at once, and then at intervals and on news. A step fails only when ctx ends.
func repeat(ctx context.Context, interval time.Duration, news <-chan struct{}, step func(context.Context) error) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for ctx.Err() == nil && step(ctx) == nil {
		select {
		case <-ticker.C:
		case <-news:
		case <-ctx.Done():
		}
	}
}

func (c *Cache[V]) poll(ctx context.Context, part *partState) error {
	if err := part.updating.take(ctx); err != nil {
		return err
	}
	defer part.updating.give()
	revision, stale, err := c.examine(ctx, part)
	if stale {
		if !part.backOff.due(revision, c.published.Load(), c.options.Poll) {
			return nil
		}
		fresh := builds{}
		if err = c.build(ctx, part, fresh); err == nil {
			err = c.publish(ctx, fresh)
			fresh[part].release()
			part.backOff.refused = err != nil
		}
	}
	c.report(ctx, part, err)
	return nil
}

// CatchUp polls each part now, as Run does, and returns when all have had their
// turn. Unlike Refresh it reads no segment through, and keeps no part waiting for another.
func (c *Cache[V]) CatchUp(ctx context.Context) error {
	return c.work(ctx, func(ctx context.Context) error {
		var polls errgroup.Group
		for _, part := range c.parts {
			polls.Go(func() error { return c.poll(ctx, part) })
		}
		return polls.Wait()
	})
}

// Refresh brings every part up to date now, in one swap and without back-off,
// and returns what failed. It is safe beside Run.
func (c *Cache[V]) Refresh(ctx context.Context) error {
	return c.work(ctx, func(ctx context.Context) error {
		if err := c.audit(ctx); err != nil {
			return err
		}
		for _, part := range c.parts {
			if err := part.updating.take(ctx); err != nil {
				return err
			}
			defer part.updating.give()
		}
		return c.updateAll(ctx)
	})
}

func (c *Cache[V]) updateAll(ctx context.Context) (failures error) {
	fresh := builds{}
	for _, part := range c.parts {
		_, stale, err := c.examine(ctx, part)
		if stale {
			err = c.build(ctx, part, fresh)
		}
		if fresh[part] == nil {
			c.report(ctx, part, err)
		}
		failures = errors.Join(failures, err)
	}
	if len(fresh) == 0 {
		return failures
	}
	err := c.publish(ctx, fresh)
	for part, o := range fresh {
		o.release()
		c.report(ctx, part, err)
	}
	return errors.Join(failures, err)
}

// examine reports whether a part needs a build.
func (c *Cache[V]) examine(ctx context.Context, part *partState) (revision string, stale bool, err error) {
	if err := c.dropCorrupt(ctx, part); err != nil {
		return "", false, err
	}
	ctx, cancel := context.WithTimeout(ctx, pollTimeout)
	defer cancel()
	if revision, err = part.Revision(ctx); err != nil {
		return "", false, fmt.Errorf("read the revision of %s: %w", part.Name(), err)
	}
	return revision, !part.output.current(revision), nil
}

// build adds a part's new output to fresh.
func (c *Cache[V]) build(ctx context.Context, part *partState, fresh builds) error {
	part.setBuilding(true)
	defer part.setBuilding(false)
	o, err := runBuild(ctx, c.store, part.Part, part.output)
	if err != nil {
		return fmt.Errorf("build %s: %w", part.Name(), err)
	}
	fresh[part] = o
	return nil
}
