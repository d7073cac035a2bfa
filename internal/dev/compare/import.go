package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// compareImport compares with Redis at 10M points, and then the largest size with the smallest.
func compareImport(h *harness) error {
	if err := h.measureImport(newWorld(10_000_000/h.Shrink, usualPerKm2)); err != nil {
		return err
	}
	largest := 10_000_000
	if h.Huge {
		largest = 100_000_000
	}
	return h.measureScale(newWorld(1_000_000/h.Shrink, usualPerKm2), newWorld(largest/h.Shrink, usualPerKm2))
}

// measureImport has redrain and Redis take turns, and start afresh each time.
func (h *harness) measureImport(w *world) error {
	var loads, geoadds []time.Duration
	for range h.Rounds {
		_, loaded, err := h.loadAfresh(w)
		if err := errors.Join(err, h.clear()); err != nil {
			return err
		}
		took, err := h.loadRedis(w)
		if err := errors.Join(err, h.clear()); err != nil {
			return err
		}
		log.Printf("Redis: loaded after %.1f s", took.Seconds())
		loads, geoadds = append(loads, loaded.live), append(geoadds, took)
	}
	ours, redis := median(loads).Seconds(), median(geoadds).Seconds()
	h.report(count(w.points)+" points from CSV to live, against pipelined `GEOADD`", "%.2f times: %.1f s against %.1f", ours/redis, ours, redis)
	return nil
}

// measureScale loads a small and a large world, and restarts the large one.
func (h *harness) measureScale(small, large *world) error {
	_, first, err := h.loadAfresh(small)
	if err := errors.Join(err, h.clear()); err != nil {
		return err
	}
	d, last, err := h.loadAfresh(large)
	if err != nil {
		return err
	}
	size := count(large.points)
	h.report("CSV to live, "+size+" points against "+count(small.points), "%.2f µs a point against %.2f: %.0f s in all",
		1e6*last.live.Seconds()/float64(large.points), 1e6*first.live.Seconds()/float64(small.points), last.live.Seconds())
	h.report("peak memory of that import and its build, without mapped files", "%d MB in the import, %d MB in the server", last.importBytes/1e6, last.serverBytes/1e6)
	h.report("segments of "+size+" points, beyond ids and names", "%.1f bytes a point", float64(last.segmentBytes-large.textBytes())/float64(large.points))

	var restarts []time.Duration
	for round := range h.Rounds {
		d.Stop()
		start := time.Now()
		if err := d.serve(); err != nil {
			return err
		}
		if err := d.awaitPoint(large, round%large.points, mainTask); err != nil {
			return err
		}
		restarts = append(restarts, time.Since(start))
	}
	h.report("restart to first answer, "+size+" points", "%.2f s", median(restarts).Seconds())
	return nil
}

// importResult is what it took to bring a world from a file to a running server.
type importResult struct {
	live                     time.Duration // from the start of the import
	importBytes, serverBytes int64         // of memory, at the peak
	segmentBytes             int64
}

// loadAfresh serves districts and a task on a world's first point, and then measures the import of all points.
func (h *harness) loadAfresh(w *world) (d *deployment, r importResult, err error) {
	csv, err := h.writeFile(w.csv(0, w.points))
	if err != nil {
		return nil, r, err
	}
	if d, err = h.deploy(); err != nil {
		return nil, r, err
	}
	if _, err := d.run(strings.NewReader(counties()), "import", "districts", "-", "--datum", "wgs84"); err != nil {
		return nil, r, err
	}
	if err := d.launch(w.csv(0, 1), campaignOf(taskOn(mainTask, mainSet))); err != nil {
		return nil, r, err
	}
	r, err = d.load(w, csv)
	return d, r, errors.Join(err, os.Remove(csv))
}

// load imports a file of a world's points, and waits until nearby answers with the last.
func (d *deployment) load(w *world, csv string) (r importResult, err error) {
	before, err := d.segmentBytes()
	if err != nil {
		return r, err
	}
	serverPeak, start := watchMemory(d.PID()), time.Now()
	defer serverPeak()
	if r.importBytes, err = d.importWatched(csv); err != nil {
		return r, err
	}
	imported := time.Since(start)
	if err := d.awaitPoint(w, w.points-1, mainTask); err != nil {
		return r, err
	}
	r.live, r.serverBytes = time.Since(start), serverPeak()
	if r.importBytes == 0 || r.serverBytes == 0 {
		return r, errors.New("/proc does not tell the memory of processes")
	}
	log.Printf("%s points: imported after %.1f s, live after %.1f s", count(w.points), imported.Seconds(), r.live.Seconds())
	after, err := d.segmentBytes()
	r.segmentBytes = after - before
	return r, err
}

func (d *deployment) importWatched(csv string) (peakBytes int64, err error) {
	var printed strings.Builder
	cmd := d.command("import", "pois", csv, "--set", mainSet, "--datum", "wgs84")
	cmd.Stdout, cmd.Stderr = &printed, &printed
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	peak := watchMemory(cmd.Process.Pid)
	if err = cmd.Wait(); err != nil {
		err = fmt.Errorf("%s: %w\n%s", cmd, err, &printed)
	}
	return peak(), err
}

func (d *deployment) segmentBytes() (total int64, err error) {
	paths, err := filepath.Glob(filepath.Join(d.dir, "segments", "*.seg"))
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil { // or else its generation has just drained
			total += info.Size()
		}
	}
	return total, err
}

func (h *harness) loadRedis(w *world) (time.Duration, error) {
	path, err := h.writeFile(w.writeGeoadds)
	if err != nil {
		return 0, err
	}
	commands, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer func() { _ = commands.Close() }() // it was only read
	redis, _, err := h.startRedis()
	if err != nil {
		return 0, err
	}
	start := time.Now()
	err = pipeGeoadds(redis, w, func(out io.Writer) error {
		_, err := io.Copy(out, commands)
		return err
	})
	return time.Since(start), err
}
