package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"time"
)

// importContest races Redis at 10M points, and then holds the largest size against the smallest.
func importContest(l *lab) ([]row, error) {
	ours, redis, err := l.raceLoads(newWorld(10_000_000/l.Shrink, usualPerKm2))
	if err != nil {
		return nil, err
	}
	rows := []row{{
		fmt.Sprintf("%s points from CSV to live, against pipelined `GEOADD`", count(10_000_000/l.Shrink)), "less time",
		fmt.Sprintf("%.2f times: %.1f s against %.1f", ours/redis, ours, redis), verdict(ours < redis),
	}}
	largest := 10_000_000
	if l.Huge {
		largest = 100_000_000
	}
	more, err := l.scale(newWorld(1_000_000/l.Shrink, usualPerKm2), newWorld(largest/l.Shrink, usualPerKm2))
	return append(rows, more...), err
}

// raceLoads returns the median seconds of both, which take turns and start afresh each time.
func (l *lab) raceLoads(w *world) (ours, redis float64, err error) {
	var loads []load
	var geoadds []time.Duration
	for range l.Rounds {
		_, loaded, err := l.loadAfresh(w)
		if err := errors.Join(err, l.clear()); err != nil {
			return 0, 0, err
		}
		took, err := l.loadRedis(w)
		if err := errors.Join(err, l.clear()); err != nil {
			return 0, 0, err
		}
		log.Printf("Redis: loaded after %.1f s", took.Seconds())
		loads, geoadds = append(loads, loaded), append(geoadds, took)
	}
	return median(loads, func(r load) float64 { return r.live.Seconds() }), median(geoadds, time.Duration.Seconds), nil
}

func (l *lab) loadAfresh(w *world) (*deployment, load, error) {
	csv, err := l.writeFile(func(out io.Writer) error { return w.writeCSV(out, 0, w.points) })
	if err != nil {
		return nil, load{}, err
	}
	d, err := l.deployCounties(w)
	if err != nil {
		return nil, load{}, err
	}
	loaded, err := d.load(w, csv)
	return d, loaded, errors.Join(err, os.Remove(csv))
}

func (l *lab) loadRedis(w *world) (time.Duration, error) {
	path, err := l.writeFile(w.writeGeoadds)
	if err != nil {
		return 0, err
	}
	commands, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer func() { _ = commands.Close() }() // it was only read
	redis, err := l.startRedis()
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
