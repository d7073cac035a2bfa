package monitor

import "github.com/prometheus/client_golang/prometheus"

// Gauge describes a value that is read when Prometheus asks.
type Gauge struct {
	Name, Help string
	Labels     []string
}

// Report takes one value of a gauge, with its labels in their order.
type Report func(g *Gauge, value float64, labels ...string)

// Watch has read report its gauges at every scrape.
// A gauge that it leaves out is absent from that scrape.
func (m *Monitor) Watch(read func(Report)) { m.registry.MustRegister(watcher(read)) }

type watcher func(Report)

// Describe says nothing, which tells Prometheus that the gauges vary.
func (watcher) Describe(chan<- *prometheus.Desc) {}

func (read watcher) Collect(metrics chan<- prometheus.Metric) {
	read(func(g *Gauge, value float64, labels ...string) {
		metrics <- prometheus.MustNewConstMetric(prometheus.NewDesc(g.Name, g.Help, g.Labels, nil), prometheus.GaugeValue, value, labels...)
	})
}

// OneIf is how a gauge says yes or no.
func OneIf(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}
