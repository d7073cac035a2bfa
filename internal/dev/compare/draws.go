package main

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
)

const (
	// A draw's number picks its player, who so comes back after all others have drawn.
	drawingPlayers = 100_000
	stalls         = 1000
	drawStock      = 1_000_000_000
)

// drawLoad is one way to draw from a hot pool.
type drawLoad struct {
	name        string
	connections int
	winPercent  uint64
}

// drawer is a side that draws. Once it has run, recount returns the awards that it holds.
type drawer struct {
	*side
	toldOfWins *atomic.Int64
	recount    func() (int64, error)
}

func drawsContest(l *lab) (rows []row, err error) {
	for i, load := range []drawLoad{{"winning draws", usualConnections, 100}, {"winning draws", 256, 100}, {"draws with 90% misses", usualConnections, 10}} {
		drawers, results, err := raceDraws(l, load)
		if err := errors.Join(err, l.clear()); err != nil {
			return rows, err
		}
		ours, mariaDB, redis := results[0], results[1], results[2]
		first := row{
			work:     fmt.Sprintf("%s, %d connections, embedded, against %s", load.name, load.connections, drawers[1].name),
			measured: fmt.Sprintf("%.1f times: %s against %s", ours.perSecond/mariaDB.perSecond, drawRate(ours), drawRate(mariaDB)),
		}
		if i == 0 {
			first.target, first.verdict = "3 times as many", verdict(ours.perSecond >= 3*mariaDB.perSecond)
		}
		rows = append(rows, first, row{
			work:     "the same, against " + drawers[2].name,
			measured: fmt.Sprintf("%.2f times: against %s", ours.perSecond/redis.perSecond, drawRate(redis)),
		}, row{work: "the same on our MySQL ledger; with Redis", measured: drawRate(results[3]) + "; " + drawRate(results[4])})
	}
	return rows, nil
}

func drawRate(r result) string {
	return fmt.Sprintf("%.0f a second (%.0f µs of CPU)", r.perSecond, r.cpuMicros)
}

func raceDraws(l *lab, load drawLoad) (drawers []*drawer, _ []result, _ error) {
	var sides []*side
	for _, start := range []func(*lab, drawLoad) (*drawer, error){drawEmbedded, drawMariaDB, drawRedis, drawOnMySQL, drawOnMySQLAndRedis} {
		d, err := start(l, load)
		if err != nil {
			return nil, nil, err
		}
		d.connections = load.connections
		drawers, sides = append(drawers, d), append(sides, d.side)
	}
	results, err := l.alternate(sides...)
	for i := 0; err == nil && i < len(drawers); i++ {
		err = drawers[i].checkWins()
	}
	return drawers, results, err
}

func (d *drawer) checkWins() error {
	held, err := d.recount()
	if told := d.toldOfWins.Load(); err == nil && (held != told || told == 0) {
		err = fmt.Errorf("it told of %d wins and holds %d", told, held)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", d.name, err)
	}
	return nil
}

// draw is the same for every side, and none repeats a key or a player's point.
type draw struct{ player, key, poi string }

func nthDraw(n int) draw {
	player, visit := n%drawingPlayers, n/drawingPlayers
	key := fmt.Sprintf("%016x%016x", scramble(uint64(n)), scramble(^uint64(n)))
	return draw{playerID(player), key, string(appendID(nil, (player+visit)%stalls))}
}

func playerID(i int) string { return fmt.Sprintf("u%016x", scramble(uint64(i)+1<<40)) }

// wins is the roll of the rivals, whose application makes it and does not pay for it.
func (load drawLoad) wins(n int) bool { return scramble(uint64(n))>>8%100 < load.winPercent }

// stallsCSV puts all points within reach of one spot, so that no player travels too fast.
func stallsCSV() string {
	var csv strings.Builder
	csv.WriteString("id,name,lat,lng\n")
	for i := range stalls {
		fmt.Fprintf(&csv, "%s,%s,%s,%s\n", appendID(nil, i), appendName(nil, i), degrees(22.5431+float64(i%40)*1e-5), degrees(113.9297+float64(i/40)*1e-5))
	}
	return csv.String()
}
