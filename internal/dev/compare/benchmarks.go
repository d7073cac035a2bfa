package main

import (
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// compareCounters gives elapsed time. The node and its stores take turns, so that bounds their CPU time too.
func compareCounters(h *harness) error {
	metrics, err := h.benchmark("/lottery", "BenchmarkCounters", "-benchtime", fmt.Sprint(h.Rounds, "x"))
	if err != nil {
		return err
	}
	for _, ledger := range [][2]string{{"sqlite", "embedded"}, {"mysql", "on MySQL"}, {"redis", "on MySQL and Redis"}} {
		took := func(name string) time.Duration {
			return time.Duration(metrics["BenchmarkCounters/"+ledger[0]+"/"+name]["ns/op"]).Round(time.Millisecond)
		}
		first, few, all := took("first"), took("changed=100"), took("changed=80000")
		if min(first, few, all) == 0 {
			return fmt.Errorf("the benchmark did not run %s", ledger[1])
		}
		h.report("one refresh of 80,000 counters, "+ledger[1], "%s at first, %s when all have changed, %s when 100 have", first, all, few)
	}
	return nil
}

func compareLookup(h *harness) error {
	keys := 10_000_000 / h.Shrink
	metrics, err := h.benchmark("/cache/internal/sorted", "Lookup/(random|sequential)", fmt.Sprint("-keys=", keys), "-benchtime=3s")
	if err != nil {
		return err
	}
	for _, ids := range []string{"random", "sequential"} {
		m := metrics["BenchmarkLookup/"+ids]
		h.report(fmt.Sprintf("POI table, %s %s ids, against bisection", count(keys), ids),
			"%.1f times as fast: %.0f ns against %.0f", m["times-as-fast"], m["ns/lookup"], m["ns/bisection"])
	}
	return nil
}

// benchmark runs Go benchmarks of a package such as "/collector" once, and returns
// their metrics by name and unit, as in metrics["BenchmarkCounters/sqlite/first"]["ns/op"].
func (h *harness) benchmark(pkg, pattern string, flags ...string) (map[string]map[string]float64, error) {
	args := append([]string{"test", module + pkg, "-run", "^$", "-bench", pattern}, flags...)
	text, err := output(exec.CommandContext(h.ctx, "go", args...))
	if err != nil {
		return nil, err
	}
	metrics := parseBenchmarks(text)
	if len(metrics) == 0 {
		return nil, fmt.Errorf("no benchmark %s ran in %s:\n%s", pattern, pkg, text)
	}
	return metrics, nil
}

func parseBenchmarks(text string) map[string]map[string]float64 {
	metrics := map[string]map[string]float64{}
	for line := range strings.Lines(text) {
		fields := strings.Fields(line)
		if len(fields) < 4 || !strings.HasPrefix(line, "Benchmark") {
			continue
		}
		name := fields[0]
		if cores := strings.TrimRight(name, "0123456789"); strings.HasSuffix(cores, "-") {
			name = cores[:len(cores)-1]
		}
		metrics[name] = map[string]float64{}
		for i := 2; i+1 < len(fields); i += 2 {
			if value, err := strconv.ParseFloat(fields[i], 64); err == nil {
				metrics[name][fields[i+1]] = value
			}
		}
	}
	return metrics
}
