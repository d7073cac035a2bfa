package main

import (
	"errors"
	"fmt"
	"log"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	overloadFactor  = 3
	amongTheStalls  = "/v1/nearby?lat=22.543287&lng=113.929811"
	longestRecovery = 10 * time.Second
)

// stretch is a third of the flood.
type stretch struct {
	offered, completed float64
	memoryBytes        int64
	mapTimes           []time.Duration
}

// overloadContest takes the peak before the flood and after it, since a ledger slows as it grows.
func overloadContest(l *lab) ([]row, error) {
	d, err := drawEmbedded(l, drawLoad{winPercent: 100})
	if err != nil {
		return nil, err
	}
	before, err := findPeak(l, d, usualConnections, 256, 512)
	if err != nil {
		return nil, err
	}
	stretches, recovery, err := floodAndEase(l, d, before)
	if err != nil {
		return nil, err
	}
	after, err := findPeak(l, d, 256, 512)
	if err != nil {
		return nil, err
	}
	return overloadRows(before, after, stretches, recovery), d.checkWins() // so no dropped draw was made
}

func findPeak(l *lab, d *drawer, connections ...int) (peak float64, _ error) {
	for _, d.connections = range connections {
		r, err := d.drive(l.ctx, l.Duration/2)
		if err != nil {
			return 0, err
		}
		log.Printf("%4d connections %8.0f a second %7.1f µs of CPU", d.connections, r.perSecond, r.cpuMicros)
		peak = max(peak, r.perSecond)
	}
	return peak, nil
}

func floodAndEase(l *lab, d *drawer, peak float64) (stretches [3]stretch, recovery time.Duration, err error) {
	f := &flood{drawer: d}
	defer f.close()
	if f.tokens, err = playerTokens(); err != nil {
		return stretches, 0, err
	}
	err = f.connect()
	for i := 0; err == nil && i < len(stretches); i++ {
		stretches[i], err = f.watch(overloadFactor*peak, l.Duration)
	}
	if err == nil {
		err = l.profileUnder(d.side, func(duration time.Duration) error { return f.offer(overloadFactor*peak, duration) })
	}
	if err == nil {
		recovery, err = f.ease(peak / 2)
	}
	if err == nil {
		err = f.drain()
	}
	return stretches, recovery, err
}

// watch fails if the map refuses even once.
func (f *flood) watch(perSecond float64, duration time.Duration) (s stretch, _ error) {
	server := f.drawer.servers[0]
	memory, sent, completed, start := watchMemory(server.PID()), f.sent.Load(), f.completed.Load(), time.Now()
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
	s.offered, s.completed, s.memoryBytes = float64(f.sent.Load()-sent)/seconds, float64(f.completed.Load()-completed)/seconds, memory()
	cpuAfter, errAfter := cpuTime(server)
	log.Printf("%8.0f offered %8.0f completed a second, on %.2f cores, in %d MB", s.offered, s.completed, (cpuAfter-cpuBefore).Seconds()/seconds, s.memoryBytes>>20)
	return s, errors.Join(err, errBefore, errAfter)
}

// ease goes on at a rate that the server can take, until it drops no draw and is back at its first step.
func (f *flood) ease(perSecond float64) (time.Duration, error) {
	start := time.Now()
	for time.Since(start) < longestRecovery {
		dropped := f.dropped.Load()
		if err := f.offer(perSecond, 100*time.Millisecond); err != nil {
			return 0, err
		}
		nearby, _, err := getJSON[struct {
			RefreshAfter int `json:"refresh_after"`
		}](f.drawer.servers[0], amongTheStalls)
		if err != nil || nearby.RefreshAfter == 5 && f.dropped.Load() == dropped {
			return time.Since(start), err
		}
	}
	return longestRecovery, nil
}

func overloadRows(before, after float64, stretches [3]stretch, recovery time.Duration) []row {
	var offered, completed float64
	var times []time.Duration
	for _, s := range stretches {
		offered, completed, times = offered+s.offered/3, completed+s.completed/3, append(times, s.mapTimes...)
	}
	slices.Sort(times)
	peak, first, last := (before+after)/2, stretches[0].memoryBytes, stretches[2].memoryBytes
	return []row{{
		"draws offered at 3 times the peak", "80% of the peak are completed",
		fmt.Sprintf("%.0f%%: %.0f a second of %.0f offered (%.1f times); the peak was %.0f before and %.0f after", 100*completed/peak, completed, offered, offered/peak, before, after),
		verdict(completed >= 0.8*peak && offered >= 0.97*overloadFactor*peak),
	}, {
		"the map meanwhile", "always answers",
		fmt.Sprintf("all %d requests; median %.0f ms, 99%% within %.0f ms", len(times), times[len(times)/2].Seconds()*1000, times[len(times)*99/100].Seconds()*1000),
		verdict(times[len(times)-1] < time.Second),
	}, {
		fmt.Sprintf("memory meanwhile, with %d connections", floodConnections), "flat",
		fmt.Sprintf("%d, %d and %d MB at most in each third", first>>20, stretches[1].memoryBytes>>20, last>>20), verdict(last <= first+first/10),
	}, {
		"back to normal, at half the peak", "under 5 s", fmt.Sprintf("%.1f s", recovery.Seconds()), verdict(recovery < 5*time.Second),
	}}
}
