package main

import (
	"errors"
	"fmt"
	"time"
)

// linearSlack is how much more a point may cost in the large world, for time to count as linear.
const linearSlack = 1.25

// scale loads a small and a large world, and restarts the large one.
func (l *lab) scale(small, large *world) ([]row, error) {
	_, first, err := l.loadAfresh(small)
	if err := errors.Join(err, l.clear()); err != nil {
		return nil, err
	}
	d, last, err := l.loadAfresh(large)
	if err != nil {
		return nil, err
	}
	restart, err := d.timeRestarts(large)
	if err != nil {
		return nil, err
	}
	// Below 100M, these targets are not put to the test.
	atFullSize := func(met bool) string {
		if met && large.points < 100_000_000 {
			return ""
		}
		return verdict(met)
	}
	size := count(large.points)
	smallMicros, largeMicros := first.microsPerPoint(small), last.microsPerPoint(large)
	overhead := float64(last.segmentBytes-large.textBytes()) / float64(large.points)
	return []row{{
		fmt.Sprintf("CSV to live, %s points against %s", size, count(small.points)), "linear up to 100M",
		fmt.Sprintf("%.2f µs a point against %.2f: %.0f s in all", largeMicros, smallMicros, last.live.Seconds()), atFullSize(largeMicros <= linearSlack*smallMicros),
	}, {
		"peak memory of that import and its build, without mapped files", "under 2 GB at 100M",
		fmt.Sprintf("%d MB in the import, %d MB in the server", last.importBytes/1e6, last.serverBytes/1e6), atFullSize(max(last.importBytes, last.serverBytes) < 2e9),
	}, {
		fmt.Sprintf("segments of %s points, beyond ids and names", size), "at most 32 bytes a point",
		fmt.Sprintf("%.1f bytes", overhead), verdict(overhead <= 32),
	}, {
		fmt.Sprintf("restart to first answer, %s points", size), "under 0.5 s at 100M",
		fmt.Sprintf("%.2f s", restart), atFullSize(restart < 0.5),
	}}, nil
}

func (r load) microsPerPoint(w *world) float64 {
	return float64(r.live.Microseconds()) / float64(w.points)
}

// timeRestarts returns the median seconds from starting the process to a right answer of nearby.
func (d *deployment) timeRestarts(w *world) (float64, error) {
	var restarts []time.Duration
	for round := range d.lab.Rounds {
		d.Stop()
		start := time.Now()
		if err := d.serve(); err != nil {
			return 0, err
		}
		if err := d.awaitPoint(w, round%w.points, "rain"); err != nil {
			return 0, err
		}
		restarts = append(restarts, time.Since(start))
	}
	return median(restarts, time.Duration.Seconds), nil
}
