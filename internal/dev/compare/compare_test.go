package main

import (
	"bufio"
	"errors"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/redrain/redrain/geo"
)

func TestAnswersAgreeOnlyOnTheSamePoints(t *testing.T) {
	answering := func(points ...nearbyPoint) asker {
		return func(geo.Point) (nearbyAnswer, error) { return nearbyAnswer{Points: points}, nil }
	}
	ours := answering(nearbyPoint{"a", 10}, nearbyPoint{"b", 300})
	for name, c := range map[string]struct {
		theirs asker
		agree  bool
	}{
		"rounded otherwise":    {answering(nearbyPoint{"a", 10.4}, nearbyPoint{"b", 299.2}), true},
		"one more at the edge": {answering(nearbyPoint{"a", 10}, nearbyPoint{"b", 300}, nearbyPoint{"c", 563.9}), true},
		"one more inside":      {answering(nearbyPoint{"a", 10}, nearbyPoint{"b", 300}, nearbyPoint{"c", 560}), false},
		"one fewer":            {answering(nearbyPoint{"a", 10}), false},
		"one elsewhere":        {answering(nearbyPoint{"a", 10}, nearbyPoint{"b", 303}), false},
	} {
		if _, err := checkAgreement([]geo.Point{{}}, ours, c.theirs); (err == nil) != c.agree {
			t.Errorf("%s: %v", name, err)
		}
	}
	if _, err := checkAgreement([]geo.Point{{}}, answering(), answering()); err == nil {
		t.Error("two empty answers passed for agreement")
	}
}

func TestTheRawClientReadsOneAnswerAndCountsNoFailure(t *testing.T) {
	for _, c := range []struct {
		skip   func(*bufio.Reader) error
		answer string
		good   bool
	}{
		{skipHTTP, "HTTP/1.1 200 OK\r\nContent-Length: 4\r\nDate: x\r\n\r\na\r\nb", true},
		{skipHTTP, "HTTP/1.1 503 Service Unavailable\r\nContent-Length: 0\r\n\r\n", false},
		{skipHTTP, "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n", false},
		{skipRedis, "*2\r\n*2\r\n$3\r\na\nb\r\n:1\r\n$-1\r\n", true},
		{skipRedis, "*1\r\n-ERR no\r\n", false},
	} {
		r := bufio.NewReader(strings.NewReader(c.answer + "next"))
		err := c.skip(r)
		if rest, readErr := io.ReadAll(r); (errors.Join(err, readErr) == nil) != c.good || c.good && string(rest) != "next" {
			t.Errorf("%q gives %v, and leaves %q", c.answer, err, rest)
		}
	}
}

func TestTheWorldHasItsDensityAndNoIDTwice(t *testing.T) {
	w, ids := newWorld(100_000, usualPerKm2), map[string]bool{}
	players, seen := w.players(200), 0
	for i := range w.points {
		ids[string(appendID(nil, i))] = true
		p := w.position(i)
		for _, player := range players {
			if math.Abs(p.Lat-player.Lat) < 0.01 && geo.Distance(p, player) <= radiusMeters {
				seen++
			}
		}
	}
	if mean := seen / len(players); len(ids) != w.points || mean < 30 || mean > 42 {
		t.Errorf("%d ids, and %d points in a km²", len(ids), mean)
	}
}

func TestBenchmarksAreReadByNameAndUnit(t *testing.T) {
	got := parseBenchmarks("goos: linux\nBenchmarkA/keys=10-2 \t 5\t 12.5 ns/op\t 3 hits/op\nBenchmarkB/n=7 1 2 ns/op\nPASS\n")
	if len(got) != 2 || got["BenchmarkA/keys=10"]["hits/op"] != 3 || got["BenchmarkB/n=7"]["ns/op"] != 2 {
		t.Errorf("got %v", got)
	}
}
