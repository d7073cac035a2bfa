package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/redis/go-redis/v9"

	"github.com/redrain/redrain/geo"
)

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

func askRedrain(d *deployment) asker {
	return func(p geo.Point) (nearbyAnswer, error) {
		answer, bytes, err := getJSON[nearbyAnswer](&d.server, nearbyTarget(p))
		answer.bytes = bytes
		return answer, err
	}
}

func askRedis(l *lab, s *server) asker {
	client := redis.NewClient(&redis.Options{Addr: s.address, Protocol: 2})
	return func(p geo.Point) (answer nearbyAnswer, err error) {
		var args []any
		for _, arg := range geosearch(p) {
			args = append(args, arg)
		}
		hits, err := client.Do(l.ctx, args...).Slice()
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
