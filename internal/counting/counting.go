// Package counting shares counts: reads whose cost grows with a ledger, so that draws need keep
// no counters for them. It keeps viewers from loading the database, and counts from slowing pages.
package counting

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"time"
)

const (
	// A count that takes slowCount or longer may be shared for restFactor times as long as it took.
	slowCount  = 500 * time.Millisecond
	restFactor = 20
	// After keptTime without a new count, all are freed.
	keptTime = time.Hour
)

// ErrUnderWay tells a [Reader] that the first count has outlasted their patience.
var ErrUnderWay = errors.New("the first count is still under way")

// Limits bound what a [Cache] costs.
type Limits struct {
	// AtOnce counts run side by side, and the last of Kept keys stay in memory.
	AtOnce, Kept int
	// Timeout ends a count that the database will never finish.
	Timeout time.Duration
}

// Tolerance says which earlier counts will do. With the zero value, a count must begin after it is asked for.
type Tolerance struct {
	// Age is how long any count serves after its end.
	Age time.Duration
	// Rest is the longest that a slow count serves, so that the database has a rest from it.
	Rest time.Duration
}

// Reader is someone who would rather have an earlier count than wait. It is not safe for concurrent use.
type Reader struct {
	// Patience is what is left of the time that they wait, for all counts together.
	Patience time.Duration
	// Anew says that no count that has begun so far will do, for them or for later readers.
	Anew bool
	// Counting is set once they have left a count under way.
	Counting bool
	// Age is that of the oldest count that they were given beyond its [Tolerance.Age], or 0.
	Age time.Duration
}

type readerKey struct{}

// For returns a context in which every [Cache] serves a reader. Like a
// deadline, patience belongs to a request and not to the services between.
func For(ctx context.Context, reader *Reader) context.Context {
	return context.WithValue(ctx, readerKey{}, reader)
}

// Patient returns a context that serves no [Reader], for a count that is always short enough to wait for.
func Patient(ctx context.Context) context.Context { return context.WithValue(ctx, readerKey{}, nil) }

// Impatient reports whether a context serves a [Reader].
func Impatient(ctx context.Context) bool { return ctx.Value(readerKey{}) != nil }

// Exact is the tolerance for what must be exact, unless a [Reader] asks: those share a slow count for up to rest.
func Exact(ctx context.Context, rest time.Duration) Tolerance {
	if !Impatient(ctx) {
		return Tolerance{}
	}
	return Tolerance{Rest: rest}
}

// Cache makes one count of a key at a time, for all who ask. A count goes on when its
// callers give up, so that a later call finds it done. Values are shared, and must not be changed.
type Cache[K comparable, V any] struct {
	limits  Limits
	slots   chan struct{}
	ctx     context.Context
	cancel  context.CancelFunc
	workers sync.WaitGroup

	mu      sync.Mutex
	kept    []*run[K, V] // oldest first
	running map[K]*run[K, V]
	// outdated is when a reader last asked for a key anew.
	outdated map[K]time.Time
	expiry   *time.Timer
}

// run is the making of one count. All is set before done is closed.
type run[K comparable, V any] struct {
	key          K
	done         chan struct{}
	began, ended time.Time
	value        V
	err          error
	// costly says that this count was slow, or one that it builds on.
	costly bool
}

// New returns an empty cache. The caller closes it before what it counts.
func New[K comparable, V any](limits Limits) *Cache[K, V] {
	ctx, cancel := context.WithCancel(context.Background())
	return &Cache[K, V]{
		limits: limits, slots: make(chan struct{}, limits.AtOnce), ctx: ctx, cancel: cancel,
		running: map[K]*run[K, V]{}, outdated: map[K]time.Time{},
	}
}

// Get returns a count that will do, and has count make one if need be. That is handed the one before, if it
// is kept, to build on. A [Reader] whose patience ends gets the one before too, or [ErrUnderWay].
func (c *Cache[K, V]) Get(ctx context.Context, key K, t Tolerance, count func(ctx context.Context, last V) (V, error)) (none V, _ error) {
	asked := time.Now()
	var impatient <-chan time.Time
	reader, found := ctx.Value(readerKey{}).(*Reader)
	if found {
		impatient = time.After(reader.Patience)
	} else {
		reader = &Reader{}
	}
	defer func() { reader.Patience -= time.Since(asked) }()
	if reader.Anew {
		c.outdate(key, asked)
	}
	for {
		last, next := c.find(key, asked, t, count)
		if next != nil && (!found || t.Rest == 0 || last == nil || last.err != nil || !last.slow()) { // else waiting is in vain
			select {
			case <-next.done:
				if next.err != nil || !next.began.Before(asked) {
					return next.result()
				}
				continue
			case <-ctx.Done():
				return none, ctx.Err()
			case <-impatient:
			}
		}
		if next != nil {
			reader.Counting = true
		}
		if last == nil || last.err != nil && !last.slow() { // a quick failure would have come again by now
			return none, ErrUnderWay
		}
		if next != nil || !last.serves(asked, Tolerance{Age: t.Age}) {
			reader.Age = max(reader.Age, asked.Sub(last.began))
		}
		return last.result()
	}
}

// Close returns once no count runs. A later one fails at once.
func (c *Cache[K, V]) Close() {
	c.mu.Lock()
	c.cancel()
	c.mu.Unlock()
	c.workers.Wait()
	c.forget()
}

func (r *run[K, V]) result() (none V, _ error) {
	if r.err != nil {
		return none, r.err
	}
	return r.value, nil
}

func (r *run[K, V]) slow() bool { return r.ended.Sub(r.began) >= slowCount }

func (r *run[K, V]) serves(asked time.Time, t Tolerance) bool {
	age, rest := asked.Sub(r.ended), min(t.Rest, restFactor*r.ended.Sub(r.began))
	return r.err == nil && (t.Age > 0 && age < t.Age || t.Rest > 0 && r.slow() && age < rest)
}

func (c *Cache[K, V]) last(key K) *run[K, V] {
	if i := slices.IndexFunc(c.kept, func(r *run[K, V]) bool { return r.key == key }); i >= 0 {
		return c.kept[i]
	}
	return nil
}

func (c *Cache[K, V]) outdate(key K, now time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.outdated[key] = now
}

// find returns a key's last count and, unless that serves, the run to wait for.
func (c *Cache[K, V]) find(key K, asked time.Time, t Tolerance, count func(context.Context, V) (V, error)) (last, next *run[K, V]) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if last = c.last(key); last != nil && !last.began.Before(c.outdated[key]) && last.serves(asked, t) {
		return last, nil
	}
	if next = c.running[key]; next != nil {
		return last, next
	}
	next = &run[K, V]{key: key, done: make(chan struct{}), err: c.ctx.Err()}
	if next.err != nil {
		close(next.done)
		return nil, next
	}
	if last != nil {
		next.value, next.costly = last.value, last.costly
	}
	c.running[key] = next
	c.workers.Go(func() {
		c.complete(next, count)
		c.keep(next)
		close(next.done)
	})
	return last, next
}

// complete leaves a failed run the value that it was to build on.
func (c *Cache[K, V]) complete(r *run[K, V], count func(context.Context, V) (V, error)) {
	c.slots <- struct{}{}
	defer func() { <-c.slots }()
	ctx, cancel := context.WithTimeout(c.ctx, c.limits.Timeout)
	defer cancel()
	r.began = time.Now()
	defer func() { // no server stands above this goroutine to keep a report's bug from ending all draws
		if cause := recover(); cause != nil {
			r.ended, r.err = time.Now(), fmt.Errorf("a count panicked: %v\n%s", cause, debug.Stack())
		}
	}()
	value, err := count(ctx, r.value)
	if r.ended, r.err = time.Now(), err; err == nil {
		r.value, r.costly = value, r.costly || r.slow()
	}
}

// keep also takes a failure, which an impatient reader would otherwise never hear of.
// What is cheap to count again gives way first.
func (c *Cache[K, V]) keep(r *run[K, V]) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.running, r.key)
	if !r.began.Before(c.outdated[r.key]) {
		delete(c.outdated, r.key)
	}
	c.kept = slices.DeleteFunc(c.kept, func(old *run[K, V]) bool { return old.key == r.key })
	if len(c.kept) == c.limits.Kept {
		i := max(0, slices.IndexFunc(c.kept, func(old *run[K, V]) bool { return !old.costly }))
		c.kept = slices.Delete(c.kept, i, i+1)
	}
	c.kept = append(c.kept, r)
	if c.expiry == nil {
		c.expiry = time.AfterFunc(keptTime, c.forget)
	}
	c.expiry.Reset(keptTime)
}

func (c *Cache[K, V]) forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.kept = nil
}
