package cache

import (
	"context"
	"errors"
	"time"
)

// Status is the state of a cache at one moment.
type Status struct {
	Serving    bool
	Generation uint64 // the serving generation's number, or 0
	BuiltAt    time.Time
	Parts      []PartStatus
}

// PartStatus is the state of one part.
type PartStatus struct {
	Name         string
	Revision     string // of its last good build
	Segments     int
	SizeBytes    int64
	Building     bool
	Error        string // why it is behind, or ""
	FailingSince time.Time
}

// Status returns the state of the cache. It never waits for a build or a swap.
func (c *Cache[V]) Status() Status {
	var status Status
	if s := c.serving.Load(); s != nil {
		status = Status{Serving: true, Generation: s.number, BuiltAt: s.builtAt}
	}
	for _, part := range c.parts {
		status.Parts = append(status.Parts, part.status())
	}
	return status
}

func (p *partState) status() PartStatus {
	p.mu.Lock()
	defer p.mu.Unlock()
	status := PartStatus{
		Name: p.Name(), Revision: p.output.revision, Segments: len(p.output.segments),
		Building: p.building.Load(), Error: p.failure, FailingSince: p.failingSince,
	}
	for _, segment := range p.output.segments {
		status.SizeBytes += segment.Size()
	}
	return status
}

// report records how an update ended. It logs a failure or a recovery only once.
func (c *Cache[V]) report(ctx context.Context, part *partState, err error) {
	if err == nil {
		part.backOff = backOff{}
		if part.setFailure("", time.Time{}) {
			c.options.Logger.Info("segments are up to date again", "part", part.Name())
		}
	} else if ctx.Err() == nil && part.setFailure(err.Error(), c.options.Now()) {
		logger := c.options.Logger
		if panicked, ok := errors.AsType[*panicError](err); ok {
			logger = logger.With("stack", panicked.stack)
		}
		logger.Error("cannot update segments; will try again", "part", part.Name(), "error", err.Error())
	}
}

// setFailure records why the part is behind, or "" if it is not.
func (p *partState) setFailure(failure string, now time.Time) (changed bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case failure == "":
		p.failingSince = time.Time{}
	case p.failure == "":
		p.failingSince = now
	}
	changed, p.failure = failure != p.failure, failure
	return changed
}
