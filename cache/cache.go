package cache

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

const defaultPoll = 200 * time.Millisecond

var errClosed = errors.New("the cache is closed")

// Options describes a cache whose readers see a V.
type Options[V any] struct {
	// Dir holds the files. It is created if need be.
	Dir   string
	Parts []Part
	// Follow, if it has sources, takes the place of Parts.
	Follow Follow
	// Load makes the readers' view of a generation; an error refuses the
	// generation. previous is the serving view, or zero. What it holds of a
	// segment may be reused only if g has a segment with the same hash.
	Load func(g *Generation, previous V) (V, error)
	// Version orders generations for followers. Only [Cache.Source] needs it.
	Version func(*Generation, V) Version
	// Poll is the time between two calls of a part's Revision; 200 ms if zero.
	Poll time.Duration
	// Logger is slog.Default() if nil.
	Logger *slog.Logger
	// Now is time.Now if nil.
	Now func() time.Time
}

// Cache serves one generation while it builds the next.
type Cache[V any] struct {
	options  Options[V]
	lock     *folderLock
	store    *store
	parts    []*partState
	follower *follower // nil in a cache that builds

	serving   atomic.Pointer[served[V]]
	swapped   atomic.Pointer[chan struct{}] // closed and replaced at each swap
	published atomic.Uint64                 // counts the builds that were accepted

	swapping *semaphore.Weighted // a mutex with a cancellable wait; guards the next two
	number   uint64
	drained  chan struct{} // closed once every retired generation is unmapped

	closing context.Context
	stop    context.CancelFunc
	working sync.RWMutex // shared by every job at work, and taken by Close
	closed  bool
}

// Open locks the folder and serves its last good generation, if it has one,
// without calling any part. Call Run or Refresh to build.
func Open[V any](options Options[V]) (*Cache[V], error) {
	var f *follower
	if len(options.Follow.Sources) > 0 {
		f = &follower{Follow: options.Follow, partialDir: filepath.Join(options.Dir, partialName)}
		f.Client, options.Parts = cmp.Or(f.Client, http.DefaultClient), []Part{f}
	}
	if err := options.complete(); err != nil {
		return nil, err
	}
	lock, err := lockFolder(options.Dir)
	if err != nil {
		return nil, err
	}
	c := &Cache[V]{options: options, follower: f, lock: lock, swapping: semaphore.NewWeighted(1), drained: make(chan struct{})}
	c.store = &store{dir: options.Dir, logger: options.Logger, mapped: map[string]*Segment{}}
	c.closing, c.stop = context.WithCancel(context.Background())
	close(c.drained)
	c.swapped.Store(new(make(chan struct{})))
	c.restore()
	if f != nil {
		f.resume(c.parts[0].output.revision)
	}
	if err := c.store.sweep(); err != nil {
		return nil, errors.Join(fmt.Errorf("clean up %s: %w", options.Dir, err), c.Close())
	}
	return c, nil
}

// Close stops Run, waits for all leases, unmaps the segments and unlocks the
// folder. Closing again does nothing.
func (c *Cache[V]) Close() error {
	c.stop()
	c.working.Lock()
	defer c.working.Unlock()
	if c.closed {
		return nil
	}
	c.closed = true
	c.swap(nil)
	<-c.drained
	c.store.stopRemoving()
	for _, part := range c.parts {
		part.replace(newOutput(c.store, ""))
	}
	return c.lock.release()
}

// ReplaceSource runs replace while no cache can open dir, and fails if one has
// it open. Then it deletes the manifest, whose generation was built from the old data.
func ReplaceSource(dir string, replace func() error) (err error) {
	lock, err := lockFolder(dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.release()) }()
	if err := replace(); err != nil {
		return err
	}
	if err := os.Remove(filepath.Join(dir, manifestName)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (o *Options[V]) complete() error {
	if o.Dir == "" || len(o.Parts) == 0 || o.Load == nil || o.Poll < 0 {
		return errors.New("a cache needs Dir, Parts and Load, and a Poll that is not negative")
	}
	names := map[string]bool{}
	for _, part := range o.Parts {
		if names[part.Name()] {
			return fmt.Errorf("two parts are named %q", part.Name())
		}
		names[part.Name()] = true
	}
	o.Poll, o.Logger = cmp.Or(o.Poll, defaultPoll), cmp.Or(o.Logger, slog.Default())
	if o.Now == nil {
		o.Now = time.Now
	}
	return nil
}

// work runs a job that Close cancels and waits for.
func (c *Cache[V]) work(ctx context.Context, job func(context.Context) error) error {
	c.working.RLock()
	defer c.working.RUnlock()
	if c.closed {
		return errClosed
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.closing, cancel)()
	return job(ctx)
}

// eagerCheckBytes is how much Open checks against the hashes, smallest segments
// first. Of the rest it checks the headers, and Run hashes them while they serve.
const eagerCheckBytes = 32 << 20

// restore maps and serves what the manifest names. It leaves whatever is wrong
// to the builder, since segments are derived data.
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
		c.parts = append(c.parts, &partState{Part: part, updating: semaphore.NewWeighted(1), output: c.reopen(last, part.Name())})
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
			c.options.Logger.Warn(damageWarning, "error", err)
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
