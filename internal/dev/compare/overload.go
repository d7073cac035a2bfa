package main

import (
	"errors"
	"log"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	overloadFactor  = 3
	amongTheStalls  = "/v1/nearby?lat=22.543287&lng=113.929811"
	longestRecovery = 10 * time.Second
)

// wave is one flood, and what came of it.
type wave struct {
	// peak is the mean of those just before and just after, since the machine's speed drifts.
	peak, offered, completed float64
	memoryBytes              int64
	mapTimes                 []time.Duration
	recovery                 time.Duration
}

func (w wave) share() float64 { return w.completed / w.peak }

func overloadContest(l *lab) ([]row, error) {
	d, err := drawEmbedded(l, drawLoad{winPercent: 100})
	if err != nil {
		return nil, err
	}
	if err := letAllPlayersDraw(l, d); err != nil {
		return nil, err
	}
	peak, err := findPeak(l, d)
	if err != nil {
		return nil, err
	}
	waves := make([]wave, max(l.Rounds, 2)) // one would show no growth of memory
	for i := range waves {
		if waves[i], peak, err = floodOnce(l, d, peak); err != nil {
			return nil, err
		}
	}
	err = l.profileUnder(d.side, func(duration time.Duration) error {
		return withFlood(d, func(f *flood) error { return f.offer(overloadFactor*peak, duration) })
	})
	return overloadRows(waves), errors.Join(err, d.checkWins()) // so no dropped draw was made
}

// letAllPlayersDraw takes the ledger past its first seconds, in which it is a third faster than it stays.
func letAllPlayersDraw(l *lab, d *drawer) (err error) {
	for d.connections = 256; err == nil && d.sent.Load() < int64(drawingPlayers/l.Shrink); {
		_, err = d.drive(l.ctx, turn)
	}
	return err
}

// findPeak takes the better of two numbers of connections. Fewer and more both give less.
func findPeak(l *lab, d *drawer) (peak float64, _ error) {
	for _, d.connections = range []int{256, 512} {
		r, err := d.drive(l.ctx, l.Duration/2)
		if err != nil {
			return 0, err
		}
		log.Printf("%4d connections %8.0f a second %7.1f µs of CPU", d.connections, r.perSecond, r.cpuMicros)
		peak = max(peak, r.perSecond)
	}
	return peak, nil
}

func floodOnce(l *lab, d *drawer, peakBefore float64) (w wave, peakAfter float64, err error) {
	err = withFlood(d, func(f *flood) (err error) {
		if w, err = f.watch(overloadFactor*peakBefore, l.Duration); err == nil {
			w.recovery, err = f.ease(peakBefore / 2)
		}
		return err
	})
	if err == nil {
		peakAfter, err = findPeak(l, d)
	}
	w.peak = (peakBefore + peakAfter) / 2
	return w, peakAfter, err
}

// watch fails if the map refuses even once.
func (f *flood) watch(perSecond float64, duration time.Duration) (s wave, _ error) {
	server := f.drawer.servers[0]
	memory, sent, completed, start := watchMemory(server.PID()), f.sent, f.completed, time.Now()
	cpuBefore, errBefore := cpuTime(server)
	var group errgroup.Group
	group.Go(func() error { return f.offer(perSecond, duration) })
	group.Go(func() (err error) {
		for ; err == nil && time.Since(start) < duration; time.Sleep(10 * time.Millisecond) {
			asked := time.Now()
			_, err = server.get(amongTheStalls)
			s.mapTimes = append(s.mapTimes, time.Since(asked))
		}
		return err
	})
	err := group.Wait()
	seconds := time.Since(start).Seconds()
	s.offered, s.completed, s.memoryBytes = float64(f.sent-sent)/seconds, float64(f.completed-completed)/seconds, memory()
	cpuAfter, errAfter := cpuTime(server)
	log.Printf("%8.0f offered %8.0f completed a second, on %.2f cores, in %d MB", s.offered, s.completed, (cpuAfter-cpuBefore).Seconds()/seconds, s.memoryBytes>>20)
	return s, errors.Join(err, errBefore, errAfter)
}

// ease goes on at a rate that the server can take, until it drops no draw and is back at its first step.
func (f *flood) ease(perSecond float64) (took time.Duration, _ error) {
	for start, recovered := time.Now(), false; !recovered && took < longestRecovery; took = time.Since(start) {
		dropped := f.dropped
		if err := f.offer(perSecond, 100*time.Millisecond); err != nil {
			return 0, err
		}
		nearby, _, err := getJSON[struct {
			RefreshAfter int `json:"refresh_after"`
		}](f.drawer.servers[0], amongTheStalls)
		if err != nil {
			return 0, err
		}
		recovered = nearby.RefreshAfter == 5 && f.dropped == dropped
	}
	return took, nil
}
