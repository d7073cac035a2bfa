package bench

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// interruptGrace is how long open requests may take after an interruption.
const interruptGrace = 2 * time.Second

// run is what the workers share.
type run struct {
	*Rehearsal
	start, end time.Time
	// taken counts the requests that workers have taken. The queue is only this number, and so needs no memory.
	taken atomic.Int64
	tally *tally
}

// Run sends the load. If ctx ends first, it reports what was measured until then.
func (r *Rehearsal) Run(ctx context.Context) (*Report, error) {
	sockets, closeSockets := context.WithCancel(context.WithoutCancel(ctx))
	defer closeSockets()
	shared := &run{Rehearsal: r}
	stopWatching := context.AfterFunc(ctx, closeSockets)
	workers, err := shared.connect(sockets)
	if !stopWatching() {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	shared.start = time.Now()
	shared.end, shared.tally = shared.start.Add(r.options.Duration), newTally(shared.start)

	var working sync.WaitGroup
	for _, w := range workers {
		working.Go(func() { w.work(ctx, sockets) })
	}
	done := make(chan struct{})
	go func() { working.Wait(); close(done) }()
	stopped := shared.watch(ctx, done, closeSockets)
	shared.countUnsent(stopped)
	return shared.report(stopped), nil
}

// connect opens all connections before the clock starts.
func (r *run) connect(ctx context.Context) ([]*worker, error) {
	var group errgroup.Group
	group.SetLimit(4 * probeConnections)
	var failed atomic.Bool
	workers := make([]*worker, r.options.Connections)
	for i := 0; i < len(workers) && !failed.Load(); i++ {
		workers[i] = r.newWorker(i)
		group.Go(func() error {
			if err := workers[i].connection.open(ctx); err != nil {
				failed.Store(true)
				return fmt.Errorf("cannot open %d connections: %w", len(workers), err)
			}
			return nil
		})
	}
	return workers, group.Wait()
}

// watch reports each second until the workers are done. It returns the time at which requests stopped falling due.
func (r *run) watch(ctx context.Context, done <-chan struct{}, closeSockets func()) (stopped time.Time) {
	deadline := time.AfterFunc(r.options.Duration+r.options.Timeout, closeSockets)
	defer deadline.Stop()
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	stopped, interrupted := r.end, ctx.Done()
	interrupt := func() {
		if now := time.Now(); interrupted != nil && ctx.Err() != nil && now.Before(stopped) {
			stopped = now
		}
	}
	for {
		select {
		case <-ticker.C:
			r.announce(r.tally.takeSeconds(false))
		case <-interrupted:
			interrupt()
			interrupted = nil
			deadline.Reset(interruptGrace)
		case <-done:
			interrupt()
			r.announce(r.tally.takeSeconds(true))
			return stopped
		}
	}
}

func (r *run) announce(seconds []Second) {
	for _, second := range seconds {
		if r.options.EachSecond != nil {
			r.options.EachSecond(second)
		}
	}
}

// nextDue takes the next request for a worker that is free.
func (r *run) nextDue(now time.Time) (due time.Time, ok bool) {
	if !now.Before(r.end) {
		return now, false
	}
	if r.options.Rate == 0 {
		return now, true
	}
	due = r.dueAt(r.taken.Add(1) - 1)
	return due, due.Before(r.end)
}

func (r *run) dueAt(number int64) time.Time {
	return r.start.Add(time.Duration(float64(number) * float64(time.Second) / r.options.Rate))
}

// countUnsent gives the requests that never got a connection the time that they
// had waited, or a server that stalls for good would look fast.
func (r *run) countUnsent(stopped time.Time) {
	const maxGroups = 100_000
	first, due := r.taken.Load(), int64(math.Ceil(stopped.Sub(r.start).Seconds()*r.options.Rate))
	random, group := rand.New(rand.NewPCG(r.options.Seed, 0)), 1+(due-first)/maxGroups
	for number := first; number < due; number += group {
		r.tally.unsent(r.Mix.pick(random), stopped.Sub(r.dueAt(number)), min(group, due-number))
	}
}
