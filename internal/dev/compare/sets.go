package main

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"time"

	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/poi"
)

// setsContest deals the same points out to 5,000 sets, so that nearly every
// point of an answer belongs to another task.
func setsContest(l *lab) ([]row, error) {
	w, sets := newWorld(1_000_000/l.Shrink, usualPerKm2), max(2, 5000/l.Shrink)
	one, err := l.deployWorld(w)
	if err != nil {
		return nil, err
	}
	many, err := l.deploySets(w, sets)
	if err != nil {
		return nil, err
	}
	players := w.players(playerCount)
	if _, err := checkAgreement(players, askRedrain(many), askRedrain(one)); err != nil {
		return nil, err
	}
	requests := inTurn(nearbyRequests(players))
	results, err := l.alternate(wireSide("many sets", &many.server, requests, skipHTTP), wireSide("one set", &one.server, requests, skipHTTP))
	if err != nil {
		return nil, err
	}
	ratio := results[0].cpuMicros / results[1].cpuMicros
	return []row{{
		fmt.Sprintf("nearby, %s tasks on as many sets, against one on the same %s points", count(sets), count(w.points)), "at most 1.3 times",
		fmt.Sprintf("%.2f times: %.0f µs against %.0f", ratio, results[0].cpuMicros, results[1].cpuMicros), verdict(ratio <= 1.3),
	}}, nil
}

// deploySets imports in this process, which spares it the start of 5,000 commands.
func (l *lab) deploySets(w *world, sets int) (*deployment, error) {
	log.Printf("importing %d sets", sets)
	d, err := l.deploy()
	if err != nil {
		return nil, err
	}
	stores, err := node.OpenStores(l.ctx, node.Settings{DataDir: d.dir, Now: time.Now, Logger: slog.Default()})
	if err != nil {
		return nil, err
	}
	tasks := make([]string, sets)
	for i := 0; i < sets && err == nil; i++ {
		var csv bytes.Buffer
		set := fmt.Sprint("s", i)
		tasks[i] = taskOn(fmt.Sprint("t", i), set)
		if err = w.writeCSV(&csv, i*w.points/sets, (i+1)*w.points/sets); err == nil {
			_, err = stores.Places.ImportPOIs(l.ctx, &csv, poi.ImportOptions{Set: set})
		}
	}
	if err := errors.Join(err, stores.Close()); err != nil {
		return nil, err
	}
	if err := d.apply(campaignOf(tasks...)); err != nil {
		return nil, err
	}
	return d, d.serveWorld(w)
}
