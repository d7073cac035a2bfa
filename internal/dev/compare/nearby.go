package main

import (
	"errors"
	"fmt"
	"log"
	"strconv"

	"github.com/redrain/redrain/geo"
)

const (
	radiusMeters = 564 // a km²
	nearbyLimit  = 50
	// playerCount is far more positions than the processor's caches can remember the points of.
	playerCount = 200_000
)

func nearbyContest(l *lab) (rows []row, err error) {
	for _, load := range []struct {
		points      int
		perKm2      float64
		name        string
		timesFaster float64
	}{{1_000_000, usualPerKm2, "", 2.5}, {10_000_000, usualPerKm2, "", 4}, {1_000_000, densePerKm2, ", dense", 8}} {
		w := newWorld(load.points/l.Shrink, load.perKm2)
		results, size, err := raceNearby(l, w)
		if err := errors.Join(err, l.clear()); err != nil {
			return rows, err
		}
		ours, redis, constant := results[0].cpuMicros, results[1].cpuMicros, results[2].cpuMicros
		work := fmt.Sprintf("nearby, %s points%s", count(w.points), load.name)
		rows = append(rows, row{
			work + ", against `GEOSEARCH`", fmt.Sprintf("%g times less CPU", load.timesFaster),
			fmt.Sprintf("%.1f times: %.0f µs against %.0f, for %.0f points an answer", redis/ours, ours, redis, size.points), verdict(redis/ours >= load.timesFaster),
		}, row{
			"the same, against a constant body", "at most 1.75 times",
			fmt.Sprintf("%.2f times: %.0f µs against %.0f, for %.1f KB", ours/constant, ours, constant, size.bytes/1000), verdict(ours/constant <= 1.75),
		})
	}
	return rows, nil
}

// raceNearby returns the results of redrain, Redis and a constant body.
func raceNearby(l *lab, w *world) ([]result, answerSize, error) {
	log.Printf("loading %s points", count(w.points))
	d, err := l.deployWorld(w)
	if err != nil {
		return nil, answerSize{}, err
	}
	redis, err := l.startRedis()
	if err != nil {
		return nil, answerSize{}, err
	}
	if err := pipeGeoadds(redis, w, w.writeGeoadds); err != nil {
		return nil, answerSize{}, err
	}
	players := w.players(playerCount)
	size, err := checkAgreement(players, askRedrain(d), askRedis(l, redis))
	if err != nil {
		return nil, size, err
	}
	constant, err := l.startConstant(int(size.bytes))
	if err != nil {
		return nil, size, err
	}
	gets, searches := nearbyRequests(players), make([][]byte, len(players))
	for i, p := range players {
		searches[i] = appendRedis(nil, geosearch(p)...)
	}
	results, err := l.alternate(
		wireSide("redrain", &d.server, inTurn(gets), skipHTTP),
		wireSide("Redis", redis, inTurn(searches), skipRedis),
		wireSide("a constant body", constant, inTurn(gets), skipHTTP))
	return results, size, err
}

// deployWorld serves one task on all points of a world.
func (l *lab) deployWorld(w *world) (*deployment, error) {
	d, err := l.deploy()
	if err != nil {
		return nil, err
	}
	if err := d.importPOIs("stores", w, 0, w.points); err != nil {
		return nil, err
	}
	if err := d.apply(campaignOf(taskOn("rain", "stores"))); err != nil {
		return nil, err
	}
	return d, d.serveWorld(w)
}

// serveWorld starts the server, and waits until the world's points are live.
func (d *deployment) serveWorld(w *world) error {
	if err := d.serve(); err != nil {
		return err
	}
	return d.Await(func() error {
		answer, err := askRedrain(d)(w.position(w.points - 1))
		if err == nil && len(answer.Points) == 0 {
			err = errors.New("the last point is not live")
		}
		return err
	})
}

func nearbyTarget(p geo.Point) string {
	return fmt.Sprintf("/v1/nearby?lat=%s&lng=%s&radius=%d", degrees(p.Lat), degrees(p.Lng), radiusMeters)
}

func nearbyRequests(players []geo.Point) [][]byte {
	requests := make([][]byte, len(players))
	for i, p := range players {
		requests[i] = httpGet(nearbyTarget(p))
	}
	return requests
}

// geosearch asks for the positions and distances that our answer has too.
func geosearch(p geo.Point) []string {
	return []string{
		"GEOSEARCH", geoKey, "FROMLONLAT", degrees(p.Lng), degrees(p.Lat), "BYRADIUS", strconv.Itoa(radiusMeters), "m",
		"ASC", "COUNT", strconv.Itoa(nearbyLimit), "WITHCOORD", "WITHDIST",
	}
}
