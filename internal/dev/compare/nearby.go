package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"math"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/poi"
)

const (
	radiusMeters = 564 // a km²
	nearbyLimit  = 50
	// playerCount is far more positions than the processor's caches can remember the points of.
	playerCount = 200_000
)

func compareNearby(h *harness) error {
	for _, load := range []struct {
		points int
		perKm2 float64
		name   string
	}{{1_000_000, usualPerKm2, ""}, {10_000_000, usualPerKm2, ""}, {1_000_000, densePerKm2, ", dense"}} {
		w := newWorld(load.points/h.Shrink, load.perKm2)
		if err := errors.Join(h.measureNearby(w, count(w.points)+" points"+load.name), h.clear()); err != nil {
			return err
		}
	}
	return nil
}

func (h *harness) measureNearby(w *world, name string) error {
	log.Printf("loading %s", name)
	d, err := h.deployWorld(w)
	if err != nil {
		return err
	}
	redis, db, err := h.startRedis()
	if err != nil {
		return err
	}
	if err := pipeGeoadds(redis, w, w.writeGeoadds); err != nil {
		return err
	}
	players := w.players(playerCount)
	size, err := checkAgreement(players, d.nearby, askRedis(h.ctx, db))
	if err != nil {
		return err
	}
	constant, err := h.startConstant(int(size.bytes))
	if err != nil {
		return err
	}
	gets := inTurn(players, nearbyRequest)
	results, err := h.alternate(
		rawSide("redrain", d.server, gets, skipHTTP),
		rawSide("Redis", redis, inTurn(players, func(p geo.Point) []byte { return appendRedis(nil, geosearch(p)...) }), skipRedis),
		rawSide("a constant body", constant, gets, skipHTTP))
	if err != nil {
		return err
	}
	ours, theirs, least := results[0].cpuMicros, results[1].cpuMicros, results[2].cpuMicros
	h.report("nearby, "+name+", against `GEOSEARCH`",
		"%.1f times less CPU: %.0f µs against %.0f, for %.0f points an answer", theirs/ours, ours, theirs, size.points)
	h.report("the same, against a constant body", "%.2f times: %.0f µs against %.0f, for %.1f KB", ours/least, ours, least, size.bytes/1000)
	return nil
}

// compareSets spreads the same points over 5,000 sets, so that nearly every
// point of an answer belongs to another task.
func compareSets(h *harness) error {
	w, sets := newWorld(1_000_000/h.Shrink, usualPerKm2), max(2, 5000/h.Shrink)
	one, err := h.deployWorld(w)
	if err != nil {
		return err
	}
	many, err := h.deploySets(w, sets)
	if err != nil {
		return err
	}
	players := w.players(playerCount)
	if _, err := checkAgreement(players, many.nearby, one.nearby); err != nil {
		return err
	}
	requests := inTurn(players, nearbyRequest)
	results, err := h.alternate(rawSide("many sets", many.server, requests, skipHTTP), rawSide("one set", one.server, requests, skipHTTP))
	if err != nil {
		return err
	}
	h.report(fmt.Sprintf("nearby, %s tasks on as many sets, against one on the same %s points", count(sets), count(w.points)),
		"%.2f times: %.0f µs against %.0f", results[0].cpuMicros/results[1].cpuMicros, results[0].cpuMicros, results[1].cpuMicros)
	return nil
}

// deployWorld serves one task on all points of a world.
func (h *harness) deployWorld(w *world) (*deployment, error) {
	d, err := h.deploy()
	if err == nil {
		err = d.launch(w.csv(0, w.points), campaignOf(taskOn(mainTask, mainSet)))
	}
	if err != nil {
		return nil, err
	}
	return d, d.awaitPoint(w, w.points-1, mainTask)
}

// deploySets imports in this process, which spares it the start of 5,000 commands.
func (h *harness) deploySets(w *world, sets int) (*deployment, error) {
	log.Printf("importing %d sets", sets)
	d, err := h.deploy()
	if err != nil {
		return nil, err
	}
	stores, err := node.OpenStores(h.ctx, node.Settings{DataDir: d.dir, Now: time.Now, Logger: slog.Default()})
	if err != nil {
		return nil, err
	}
	tasks := make([]string, sets)
	for i := 0; i < sets && err == nil; i++ {
		var csv bytes.Buffer
		set := fmt.Sprint("s", i)
		tasks[i] = taskOn(fmt.Sprint("t", i), set)
		if err = w.csv(i*w.points/sets, (i+1)*w.points/sets)(&csv); err == nil {
			_, err = stores.Places.ImportPOIs(h.ctx, &csv, poi.ImportOptions{Set: set})
		}
	}
	if err := errors.Join(err, stores.Close()); err != nil {
		return nil, err
	}
	if err := d.apply(campaignOf(tasks...)); err != nil {
		return nil, err
	}
	if err := d.serve(); err != nil {
		return nil, err
	}
	return d, d.awaitPoint(w, w.points-1, fmt.Sprint("t", sets-1))
}

func nearbyTarget(p geo.Point) string {
	return fmt.Sprintf("/v1/nearby?lat=%s&lng=%s&radius=%d", degrees(p.Lat), degrees(p.Lng), radiusMeters)
}

func nearbyRequest(p geo.Point) []byte { return httpGet(nearbyTarget(p)) }

// geosearch asks for the positions and distances that our answer has too.
func geosearch(p geo.Point) []string {
	return []string{
		"GEOSEARCH", geoKey, "FROMLONLAT", degrees(p.Lng), degrees(p.Lat), "BYRADIUS", strconv.Itoa(radiusMeters), "m",
		"ASC", "COUNT", strconv.Itoa(nearbyLimit), "WITHCOORD", "WITHDIST",
	}
}

const (
	checkedPlayers = 2000
	// slackMeters allows for our whole metres, and for Redis's larger Earth and coarser positions.
	slackMeters = 1.5
)

type nearbyAnswer struct {
	Points []nearbyPoint
	bytes  int
}

type nearbyPoint struct {
	POI      string
	Distance float64
}

type asker func(geo.Point) (nearbyAnswer, error)

// answerSize is a mean.
type answerSize struct{ points, bytes float64 }

func (d *deployment) nearby(p geo.Point) (nearbyAnswer, error) {
	answer, bytes, err := getJSON[nearbyAnswer](d.server, nearbyTarget(p))
	answer.bytes = bytes
	return answer, err
}

func askRedis(ctx context.Context, client *redis.Client) asker {
	return func(p geo.Point) (answer nearbyAnswer, err error) {
		var args []any
		for _, arg := range geosearch(p) {
			args = append(args, arg)
		}
		hits, err := client.Do(ctx, args...).Slice()
		for _, hit := range hits {
			fields := hit.([]any) // id, distance, position
			meters, parseErr := strconv.ParseFloat(fields[1].(string), 64)
			answer.Points, err = append(answer.Points, nearbyPoint{fields[0].(string), meters}), errors.Join(err, parseErr)
		}
		return answer, err
	}
}

// checkAgreement asks both for the first players, and returns the size of our answers.
func checkAgreement(players []geo.Point, ours, theirs asker) (size answerSize, err error) {
	players = players[:min(len(players), checkedPlayers)]
	for _, p := range players {
		a, errA := ours(p)
		b, errB := theirs(p)
		if err := errors.Join(errA, errB); err != nil {
			return size, err
		}
		if err := errors.Join(covers(a, b), covers(b, a)); err != nil {
			return size, fmt.Errorf("the answers at %v disagree: %w", p, err)
		}
		size.points += float64(len(a.Points)) / float64(len(players))
		size.bytes += float64(a.bytes) / float64(len(players))
	}
	if size.points == 0 {
		return size, errors.New("all answers are empty")
	}
	return size, nil
}

// covers checks that a has each point of b at the same distance, but for those at the very edge of a.
func covers(a, b nearbyAnswer) error {
	edge, meters := float64(radiusMeters), map[string]float64{}
	if len(a.Points) == nearbyLimit {
		edge = a.Points[nearbyLimit-1].Distance
	}
	for _, point := range a.Points {
		meters[point.POI] = point.Distance
	}
	for _, point := range b.Points {
		distance, ok := meters[point.POI]
		if !ok {
			distance = edge
		}
		if math.Abs(distance-point.Distance) > slackMeters {
			return fmt.Errorf("%s, at %.1f m in one, is missing or elsewhere in the other", point.POI, point.Distance)
		}
	}
	return nil
}
