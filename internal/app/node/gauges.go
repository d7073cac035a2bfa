package node

import (
	"time"

	"github.com/redrain/redrain/internal/app/monitor"
	"github.com/redrain/redrain/internal/pressure"
)

var (
	serving       = monitor.Gauge{Name: "redrain_serving", Help: "1 while the node has a generation to serve."}
	generationAge = monitor.Gauge{Name: "redrain_generation_age_seconds", Help: "Time since the serving generation was built. It grows while nothing changes."}
	buildFailing  = monitor.Gauge{Name: "redrain_build_failing_seconds", Help: "How long a part could not be built or fetched, or 0.", Labels: []string{"part"}}
	segmentBytes  = monitor.Gauge{Name: "redrain_segment_bytes", Help: "Size of a part's segments.", Labels: []string{"part"}}
	collectorLag  = monitor.Gauge{Name: "redrain_collector_lag_seconds", Help: "Age of the counts on the map."}

	overloadStep   = monitor.Gauge{Name: "redrain_overload_step", Help: "The step in force: 0 normal, 1 slow-refresh, 2 older-counts, 3 shed."}
	overloadForced = monitor.Gauge{Name: "redrain_overload_forced", Help: "1 while an operator or a flag forces the step."}
	cpuWait        = monitor.Gauge{Name: "redrain_cpu_wait_seconds", Help: "How long a request that has arrived waits for a core."}
	drawWait       = monitor.Gauge{Name: "redrain_draw_wait_seconds", Help: "How long draws wait for their batch to begin."}
)

// reportNode reads only memory, and so works whatever is away.
func (n *Node) reportNode(report monitor.Report) {
	status, now := n.cache.Status(), n.settings.Now()
	report(&serving, monitor.OneIf(status.Serving))
	if status.Serving {
		report(&generationAge, secondsSince(status.BuiltAt, now))
	}
	for _, part := range status.Parts {
		report(&buildFailing, secondsSince(part.FailingSince, now), part.Name)
		report(&segmentBytes, float64(part.SizeBytes), part.Name)
	}
	lag, _ := n.collector.Lag()
	report(&collectorLag, lag.Seconds())
	state := n.pressure.State()
	report(&overloadStep, float64(state.Step))
	report(&overloadForced, monitor.OneIf(state.By != pressure.ByLoad))
	report(&cpuWait, state.ForCPU.Seconds())
	report(&drawWait, state.ForLedger.Seconds())
}

// secondsSince is 0 for what never began.
func secondsSince(start, now time.Time) float64 {
	if start.IsZero() {
		return 0
	}
	return max(0, now.Sub(start).Seconds())
}
