package monitor

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/redrain/redrain/internal/pressure"
)

// WatchPressure shows the step in force, and the waits that decide it.
func (m *Monitor) WatchPressure(g *pressure.Governor) {
	gauge := func(name, help string, of func(pressure.State) float64) {
		m.registry.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return of(g.State()) }))
	}
	gauge("redrain_overload_step", "The step in force: 0 normal, 1 slow-refresh, 2 older-counts, 3 shed.",
		func(s pressure.State) float64 { return float64(s.Step) })
	gauge("redrain_overload_forced", "1 while an operator or a flag forces the step.", func(s pressure.State) float64 {
		if s.By == pressure.ByLoad {
			return 0
		}
		return 1
	})
	gauge("redrain_cpu_wait_seconds", "How long a request that has arrived waits for a core.",
		func(s pressure.State) float64 { return s.ForCPU.Seconds() })
	gauge("redrain_draw_wait_seconds", "How long draws wait for their batch to begin.",
		func(s pressure.State) float64 { return s.ForLedger.Seconds() })
}
