package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// load is what it took to bring a world from a file to a running server.
type load struct {
	imported, live           time.Duration // both from the start of the import
	importBytes, serverBytes int64         // of memory, at the peak
	segmentBytes             int64
}

// deployCounties serves districts, and a task on a set that has only a world's first point so far.
func (l *lab) deployCounties(w *world) (*deployment, error) {
	d, err := l.deploy()
	if err != nil {
		return nil, err
	}
	if _, err := d.run(strings.NewReader(counties()), "import", "districts", "-", "--datum", "wgs84"); err != nil {
		return nil, err
	}
	if err := d.importPOIs("stores", w, 0, 1); err != nil {
		return nil, err
	}
	if err := d.apply(campaignOf(taskOn("rain", "stores"))); err != nil {
		return nil, err
	}
	return d, d.serve()
}

// writeFile keeps the making of data out of a measurement.
func (l *lab) writeFile(write func(io.Writer) error) (path string, err error) {
	dir, err := l.folder()
	if err != nil {
		return "", err
	}
	file, err := os.Create(filepath.Join(dir, "data"))
	if err != nil {
		return "", err
	}
	return file.Name(), errors.Join(write(file), file.Sync(), file.Close())
}

// load imports a file of a world's points, and waits until nearby answers with the last.
func (d *deployment) load(w *world, csv string) (r load, err error) {
	before, err := d.segmentBytes()
	if err != nil {
		return r, err
	}
	serverPeak, start := watchMemory(d.PID()), time.Now()
	defer serverPeak()
	if r.importBytes, err = d.importWatched(csv); err != nil {
		return r, err
	}
	r.imported = time.Since(start)
	if err := d.awaitPoint(w, w.points-1, "rain"); err != nil {
		return r, err
	}
	r.live, r.serverBytes = time.Since(start), serverPeak()
	if r.importBytes == 0 || r.serverBytes == 0 {
		return r, errors.New("/proc does not tell the memory of processes")
	}
	log.Printf("%s points: imported after %.1f s, live after %.1f s", count(w.points), r.imported.Seconds(), r.live.Seconds())
	after, err := d.segmentBytes()
	r.segmentBytes = after - before
	return r, err
}

func (d *deployment) importWatched(csv string) (peakBytes int64, err error) {
	var printed strings.Builder
	cmd := d.command("import", "pois", csv, "--set", "stores", "--datum", "wgs84")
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

// awaitPoint asks until nearby shows a task at a world's ith point. Every answer must be a good one.
func (d *deployment) awaitPoint(w *world, i int, task string) error {
	const patience = 30 * time.Minute
	type point struct{ Task, POI string }
	want := point{task, string(appendID(nil, i))}
	for start := time.Now(); time.Since(start) < patience; time.Sleep(10 * time.Millisecond) {
		answer, _, err := getJSON[struct{ Points []point }](&d.server, nearbyTarget(w.position(i)))
		if err != nil || slices.Contains(answer.Points, want) {
			return err
		}
	}
	return fmt.Errorf("%v is not live after %v\n%s", want, patience, d.Output())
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

// textBytes is the length of all ids and names.
func (w *world) textBytes() (total int64) {
	var text []byte
	for i := range w.points {
		text = appendName(appendID(text[:0], i), i)
		total += int64(len(text))
	}
	return total
}
