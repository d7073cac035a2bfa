// Package collector knows what stock is left, so that requests need not ask the ledger.
//
// A [Collector] keeps one snapshot of the counters and refreshes it every
// second, so the ledger's load does not grow with the number of requests.
// A [Board] joins that snapshot with one generation's campaigns and places: it
// says which tasks are live, for searches and tiles, and encodes each district's
// answer at most once. When the ledger is unreachable, the last counts are served
// and marked stale.
//
// These counts only inform the map. They never give a prize.
package collector

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redrain/redrain/config"
)

const (
	refreshInterval = time.Second
	refreshTimeout  = 3 * time.Second
	// slowReadWait is how long the counts that have come wait for those of a slow campaign.
	slowReadWait = 500 * time.Millisecond
	// relaxedTicks is how many intervals a snapshot lasts under pressure.
	relaxedTicks = 5
)

// Counters say how far a campaign has got. What is absent is zero.
type Counters struct {
	Issued map[config.Pool]int64
	// CodesLeft counts unused imported codes, by prize.
	CodesLeft map[string]int64
	// Paused holds tasks, and "" for the whole campaign.
	Paused map[string]bool
	// PausedPoints holds, by task, the POIs that have a pause of their own.
	PausedPoints map[string]map[string]bool
}

func (c Counters) pauses(task string) bool { return c.Paused[""] || c.Paused[task] }

// Options configure a Collector. Layout, Now, Logger and one of Read and ReadMany are required.
type Options struct {
	// Read returns the counters of the pools that one round draws from.
	Read func(ctx context.Context, campaign string, round int64) (Counters, error)
	// ReadMany, if set, takes the place of Read. It gets each campaign's round.
	// Beside an error it may return the campaigns that it could read.
	ReadMany func(ctx context.Context, rounds map[string]int64) (map[string]Counters, error)
	// Layout returns the serving generation's layout, or nil if there is none.
	Layout func() *Layout
	// Relaxed, if set, reports whether to refresh less often, to take load off the ledger.
	Relaxed func() bool
	Now     func() time.Time
	Logger  *slog.Logger
}

// Collector keeps the snapshot. It is safe for concurrent use.
type Collector struct {
	options    Options
	snapshot   atomic.Pointer[snapshot]
	refreshing sync.Mutex
	lanes      [parallelReads]*read // those under way, guarded by refreshing
}

// New returns a Collector whose counts are stale until the first refresh.
func New(options Options) *Collector {
	if options.ReadMany == nil {
		options.ReadMany = oneByOne(options.Read)
	}
	c := &Collector{options: options}
	c.snapshot.Store(&snapshot{freshness: freshness{asOf: options.Now(), stale: true}})
	return c
}

// Run refreshes the snapshot every second, or every five while relaxed, until ctx ends.
func (c *Collector) Run(ctx context.Context) {
	ticker := time.NewTicker(refreshInterval)
	defer ticker.Stop()
	defer c.stop()
	for failing := false; ; {
		err := c.refresh(ctx, false)
		switch {
		case ctx.Err() != nil:
			return
		case err != nil && !failing:
			c.options.Logger.Warn("cannot read the counters; serving the last ones as stale", "error", err)
			failing = true
		case failing && !c.snapshot.Load().stale:
			c.options.Logger.Info("the counters are fresh again")
			failing = false
		}
		if !c.wait(ctx, ticker.C) {
			return
		}
	}
}

// wait blocks until the next refresh is due, and reports false if ctx ends first.
func (c *Collector) wait(ctx context.Context, ticks <-chan time.Time) bool {
	for ticked := 1; ; ticked++ {
		select {
		case <-ticks:
		case <-ctx.Done():
			return false
		}
		if ticked == relaxedTicks || c.options.Relaxed == nil || !c.options.Relaxed() {
			return true
		}
	}
}

// Refresh reads the counters now. Where that fails, the old ones stay, marked stale.
func (c *Collector) Refresh(ctx context.Context) error { return c.refresh(ctx, true) }

// refresh leaves a slow read to a later refresh, unless it is to be whole.
func (c *Collector) refresh(ctx context.Context, whole bool) error {
	c.refreshing.Lock()
	defer c.refreshing.Unlock()
	layout, last, now := c.options.Layout(), c.snapshot.Load(), c.options.Now()
	if layout == nil {
		return nil
	}
	if whole {
		c.abandonReads()
	}
	running := layout.runningAt(now)
	ended := c.takeEndedReads() // those that were too slow for the last refresh
	await(c.startReads(ctx, running, now), whole)
	next, err := last.after(running, append(ended, c.takeEndedReads()...), now)
	layout.countPlaces(next)
	board := newBoard(layout, next, now) // ready before any request needs it
	if last := layout.board.Load(); last != nil && last.tiles.asked.Load() {
		board.tileTasks()
	}
	layout.board.Store(board)
	c.snapshot.Store(next)
	return err
}

func (c *Collector) stop() {
	c.refreshing.Lock()
	defer c.refreshing.Unlock()
	c.abandonReads()
}

// Lag returns how old the oldest counts are, and whether any are served as stale.
func (c *Collector) Lag() (age time.Duration, stale bool) {
	latest := c.snapshot.Load()
	return max(0, c.options.Now().Sub(latest.asOf)), latest.stale
}

// Board returns the current state of the layout's tasks, as a player in no group sees it.
// It takes no lock, and builds a board only right after a swap, or when the last is no longer valid.
func (c *Collector) Board(layout *Layout) *Board {
	latest, now := c.snapshot.Load(), c.options.Now()
	board := layout.board.Load()
	if board != nil && board.snapshot.number >= latest.number && board.validAt(now) {
		return board
	}
	fresh := newBoard(layout, latest, now)
	layout.board.CompareAndSwap(board, fresh)
	return fresh
}
