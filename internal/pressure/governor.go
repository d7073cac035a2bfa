// Package pressure decides how far a node degrades under load.
// docs/on-call/overload.md says what each [Step] does.
//
// Ten times a second a [Governor] looks at three signs:
//
//	                                     strained     calm
//	how long a request waits for a core  over 50 ms   under 25 ms
//	how long draws wait for their batch  over 200 ms  under 100 ms
//	draws that found their queue full    any          none
//
// It goes up a step for each 0.2 s in which any sign is strained, and down one
// for each second in which all are calm, so that it does not flap. The first
// sign, which a [Probe] measures, is how a flood of map requests shows.
package pressure

import (
	"context"
	"log/slog"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"
)

const (
	tick = 100 * time.Millisecond
	// A step up takes this many strained ticks in a row, and a step down this many calm ones.
	ticksToClimb, ticksToDescend = 2, 10

	strainedCPUWait  = 50 * time.Millisecond
	strainedDrawWait = 200 * time.Millisecond
	// From swampedCPUWait on, work piles up in the kernel before it reaches any queue of ours.
	swampedCPUWait = 250 * time.Millisecond
)

// Reading says how long work waits.
type Reading struct{ ForCPU, ForLedger time.Duration }

// Source says who chose a step.
type Source string

// Each source overrules those before it.
const (
	ByLoad     Source = "load"
	ByOperator Source = "operator"
	ByFlag     Source = "flag"
)

// State is the step in force, and why.
type State struct {
	Step Step
	By   Source
	Reading
}

// Refuses reports whether to drop a player's request however short its queue is.
// A forced shed drops all, and an automatic one drops half while the CPU is swamped.
func (s State) Refuses() bool {
	return s.Step == Shed && (s.By != ByLoad || s.ForCPU >= swampedCPUWait && rand.N(2) == 0)
}

// Governor holds one node's step. It is safe for concurrent use.
type Governor struct {
	state   atomic.Pointer[State]
	dropped atomic.Bool
	logger  *slog.Logger

	mu             sync.Mutex
	flag, operator Choice
	reading        Reading
	automatic      Step
	strained, calm int
}

// New returns a governor on which flag, unless it is Auto, overrules all else.
func New(flag Choice, logger *slog.Logger) *Governor {
	g := &Governor{flag: flag, logger: logger}
	g.state.Store(&State{By: ByLoad})
	g.publish()
	return g
}

// State costs one atomic load.
func (g *Governor) State() State { return *g.state.Load() }

// Force takes the operators' choice for all nodes.
func (g *Governor) Force(choice Choice) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.operator = choice
	g.publish()
}

// Dropped notes that a draw found its queue full. That counts as strain, since
// shedding keeps the waits short however great the load.
func (g *Governor) Dropped() {
	if !g.dropped.Load() { // a load does not take the cache line from other cores
		g.dropped.Store(true)
	}
}

// Run follows the load until ctx ends.
func (g *Governor) Run(ctx context.Context, read func() Reading) {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			g.observe(read(), g.dropped.Swap(false))
		case <-ctx.Done():
			return
		}
	}
}

func (g *Governor) observe(r Reading, dropped bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case dropped || r.ForCPU > strainedCPUWait || r.ForLedger > strainedDrawWait:
		g.strained, g.calm = g.strained+1, 0
	case r.ForCPU < strainedCPUWait/2 && r.ForLedger < strainedDrawWait/2:
		g.strained, g.calm = 0, g.calm+1
	default:
		g.strained = 0
	}
	if g.strained == ticksToClimb {
		g.automatic, g.strained = min(g.automatic+1, Shed), 0
	}
	if g.calm == ticksToDescend {
		g.automatic, g.calm = max(g.automatic-1, Normal), 0
	}
	g.reading = r
	g.publish()
}

func (g *Governor) publish() {
	next := &State{g.automatic, ByLoad, g.reading}
	if step, forced := g.flag.Step(); forced {
		next.Step, next.By = step, ByFlag
	} else if step, forced := g.operator.Step(); forced {
		next.Step, next.By = step, ByOperator
	}
	if last := g.state.Swap(next); last.Step != next.Step || last.By != next.By {
		level := slog.LevelInfo
		if next.Step > last.Step {
			level = slog.LevelWarn
		}
		g.logger.Log(context.Background(), level, "the overload step has changed",
			"step", next.Step.String(), "by", next.By, "cpu_wait", next.ForCPU, "draw_wait", next.ForLedger)
	}
}
