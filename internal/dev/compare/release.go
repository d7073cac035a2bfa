package main

import (
	"errors"
	"fmt"
)

// compareRelease shows what the features added since a release cost a campaign that uses none of it.
func compareRelease(h *harness) error {
	if h.Release == "" {
		return nil
	}
	w := newWorld(1_000_000/h.Shrink, usualPerKm2)
	requests := inTurn(w.players(playerCount), nearbyRequest)
	err := h.againstRelease("nearby, "+count(w.points)+" points", func() (*side, error) {
		d, err := h.deployWorld(w)
		if err != nil {
			return nil, err
		}
		return rawSide(d.program, d.server, requests, skipHTTP), nil
	})
	for _, load := range []drawLoad{{"winning draws", usualConnections, 100}, {"draws with 90% misses", usualConnections, 10}} {
		for _, ledger := range []struct {
			name  string
			start func(*harness, drawLoad) (*drawSide, error)
		}{{"SQLite", drawEmbedded}, {"MySQL", drawOnMySQL}} {
			if err != nil {
				return err
			}
			err = h.againstRelease(fmt.Sprintf("%s on %s", load.name, ledger.name), func() (*side, error) {
				d, err := ledger.start(h, load)
				if err != nil {
					return nil, err
				}
				return d.side, nil
			})
		}
	}
	return err
}

// againstRelease starts the same side with both programs.
func (h *harness) againstRelease(work string, start func() (*side, error)) error {
	ours, err := start()
	own := h.binary
	h.binary = h.Release
	theirs, theirErr := start()
	h.binary = own
	if err := errors.Join(err, theirErr); err != nil {
		return err
	}
	results, err := h.alternate(ours, theirs)
	if err == nil {
		h.report(work+", against the release", "%.2f times the CPU: %.0f µs against %.0f",
			results[0].cpuMicros/results[1].cpuMicros, results[0].cpuMicros, results[1].cpuMicros)
	}
	return errors.Join(err, h.clear())
}
