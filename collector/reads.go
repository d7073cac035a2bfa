package collector

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/redrain/redrain/config"
)

// A read takes as long as its campaigns have pools. So the few largest campaigns
// each have a lane of their own, where they hold up nobody, and all others share one.
const (
	parallelReads = 4
	// manyPools is how many a round must have before its campaign gets a lane.
	manyPools = 20_000
)

// read asks for the counters of one lane. Its answer may be used once done is closed.
type read struct {
	rounds map[string]int64
	began  time.Time
	cancel context.CancelFunc
	done   chan struct{}

	counters map[string]Counters
	err      error
}

// runningAt returns the campaigns that have not ended.
func (l *Layout) runningAt(now time.Time) []*config.Revision {
	return slices.DeleteFunc(slices.Clone(l.catalog.All()), func(r *config.Revision) bool { return !now.Before(r.Campaign.End) })
}

func poolsInARound(revision *config.Revision) (pools int) {
	for i := range revision.Campaign.Tasks {
		task := &revision.Campaign.Tasks[i]
		pools += len(revision.Areas(task)) * len(task.Drops)
	}
	return pools
}

// shareOut gives each lane its campaigns and their rounds. It depends on nothing
// but its arguments, so that all nodes ask the same, and can share the answers.
func shareOut(running []*config.Revision, now time.Time) (lanes [parallelReads]map[string]int64) {
	large := slices.DeleteFunc(slices.Clone(running), func(r *config.Revision) bool { return poolsInARound(r) < manyPools })
	slices.SortStableFunc(large, func(a, b *config.Revision) int { return cmp.Compare(poolsInARound(b), poolsInARound(a)) })
	large = large[:min(len(large), parallelReads-1)]
	slices.Reverse(large) // so that the first lane is likely the quickest
	for _, revision := range running {
		lane := 1 + slices.Index(large, revision)
		if lanes[lane] == nil {
			lanes[lane] = map[string]int64{}
		}
		round, _ := revision.Campaign.RoundAt(now)
		lanes[lane][revision.Campaign.ID] = round.Key
	}
	return lanes
}

// startReads passes over a lane whose last read is still under way.
func (c *Collector) startReads(ctx context.Context, running []*config.Revision, now time.Time) (started []*read) {
	for lane, rounds := range shareOut(running, now) {
		if rounds == nil || c.lanes[lane] != nil {
			continue
		}
		ctx, cancel := context.WithTimeout(ctx, refreshTimeout)
		r := &read{rounds: rounds, began: now, cancel: cancel, done: make(chan struct{})}
		c.lanes[lane], started = r, append(started, r)
		go func() {
			defer close(r.done)
			defer cancel()
			r.counters, r.err = c.options.ReadMany(ctx, rounds)
		}()
	}
	return started
}

// await waits for the first read, and only briefly for the others, unless all are wanted.
func await(reads []*read, all bool) {
	impatient, cancel := context.WithTimeout(context.Background(), slowReadWait)
	defer cancel()
	for i, r := range reads {
		if all || i == 0 {
			<-r.done
		}
		select {
		case <-r.done:
		case <-impatient.Done():
		}
	}
}

// takeEndedReads frees their lanes.
func (c *Collector) takeEndedReads() (ended []*read) {
	for lane, r := range c.lanes {
		if r == nil {
			continue
		}
		select {
		case <-r.done:
			ended, c.lanes[lane] = append(ended, r), nil
		default:
		}
	}
	return ended
}

func (c *Collector) abandonReads() {
	for lane, r := range c.lanes {
		if r != nil {
			r.cancel()
			<-r.done
			c.lanes[lane] = nil
		}
	}
}

// oneByOne makes [Options.ReadMany] of [Options.Read].
func oneByOne(read func(context.Context, string, int64) (Counters, error)) func(context.Context, map[string]int64) (map[string]Counters, error) {
	return func(ctx context.Context, rounds map[string]int64) (map[string]Counters, error) {
		var group errgroup.Group
		group.SetLimit(parallelReads)
		var mu sync.Mutex
		all := map[string]Counters{}
		for campaign, round := range rounds {
			group.Go(func() error {
				counters, err := read(ctx, campaign, round)
				if err == nil {
					mu.Lock()
					defer mu.Unlock()
					all[campaign] = counters
				}
				return err
			})
		}
		return all, group.Wait()
	}
}
