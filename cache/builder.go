package cache

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"
)

const (
	// pollTimeout ends a poll that a database will never answer.
	pollTimeout = 5 * time.Second
	// maxBackOff bounds the wait before a failed revision is built again.
	maxBackOff = 30 * time.Second
	// auditEveryPolls is how often Run looks for deleted or altered files.
	auditEveryPolls = 10
)

// Run is the builder. Each part is polled and built on its own, so a quick one
// never waits for a slow one. Failures are logged, shown by Status and tried
// again. Run returns nil when ctx ends or the cache is closed.
func (c *Cache[V]) Run(ctx context.Context) error {
	// The only error is errClosed: Close may overtake a Run that was just started.
	_ = c.work(ctx, func(ctx context.Context) error {
		var loops sync.WaitGroup
		offered := make(chan struct{}, 1) // so that a follower does not wait for its next poll
		for source := range c.options.Follow.Sources {
			loops.Go(func() { c.follower.watch(ctx, source, offered) })
		}
		loops.Go(func() { repeat(ctx, auditEveryPolls*c.options.Poll, nil, c.audit) })
		for _, part := range c.parts {
			loops.Go(func() {
				repeat(ctx, c.options.Poll, offered, func(ctx context.Context) error { return c.poll(ctx, part) })
			})
		}
		loops.Wait()
		return nil
	})
	return nil
}

// CatchUp polls each part now, as Run does, and returns when all polls have ended.
// Unlike Refresh it checks no segment's hash, and keeps no part waiting for another.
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
			if err := part.updating.Acquire(ctx, 1); err != nil {
				return err
			}
			defer part.updating.Release(1)
		}
		return c.updateAll(ctx)
	})
}

// repeat runs step at once, and then at intervals and when woken. A step fails only when ctx ends.
func repeat(ctx context.Context, interval time.Duration, wake <-chan struct{}, step func(context.Context) error) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for ctx.Err() == nil && step(ctx) == nil {
		select {
		case <-ticker.C:
		case <-wake:
		case <-ctx.Done():
		}
	}
}

// notify wakes whoever waits on a channel of capacity one, and never blocks.
func notify(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

func (c *Cache[V]) poll(ctx context.Context, part *partState) error {
	if err := part.updating.Acquire(ctx, 1); err != nil {
		return err
	}
	defer part.updating.Release(1)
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
	part.building.Store(true)
	defer part.building.Store(false)
	o, err := runBuild(ctx, c.store, part.Part, part.output)
	if err != nil {
		return fmt.Errorf("build %s: %w", part.Name(), err)
	}
	fresh[part] = o
	return nil
}

// partState is what the builder knows of a part.
type partState struct {
	Part
	updating *semaphore.Weighted // held from the poll to the swap; guards backOff
	backOff  backOff
	building atomic.Bool

	mu           sync.Mutex
	output       *output // changes only under updating, whose holder may read it without mu
	failure      string
	failingSince time.Time
}

func (p *partState) holdOutput() *output {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.hold()
}

// replace takes over the caller's hold on next.
func (p *partState) replace(next *output) {
	p.mu.Lock()
	old := p.output
	p.output = next
	p.mu.Unlock()
	old.release()
}

// backOff spaces out the attempts at one revision. It counts polls, so it needs
// no clock. A new revision never waits, since it may be the fix.
type backOff struct {
	revision   string
	wait, left time.Duration

	// A build that Load has refused may only need another part's update, so it
	// is retried as soon as the cache's count of published builds moves.
	refused   bool
	published uint64
}

// due reports whether to build at this poll, and if so counts the attempt.
func (b *backOff) due(revision string, published uint64, poll time.Duration) bool {
	if revision != b.revision || b.refused && published != b.published {
		*b = backOff{revision: revision}
	}
	if b.left -= poll; b.left > 0 {
		return false
	}
	b.wait = min(max(2*b.wait, poll), maxBackOff)
	b.left, b.refused, b.published = b.wait, false, published
	return true
}
