package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redrain/redrain/internal/app/token"
)

const (
	// Players draw in turn, so each comes back after all others have drawn.
	drawingPlayers = 100_000
	drawPoints     = 1000
	drawStock      = 1_000_000_000
)

// drawLoad is one way to draw from a hot pool.
type drawLoad struct {
	name        string
	connections int
	winPercent  uint64
}

// drawSide is a side that draws. Once it has run, recount returns the awards that it holds.
type drawSide struct {
	*side
	toldOfWins *atomic.Int64
	recount    func() (int64, error)
}

func compareDraws(h *harness) error {
	for _, load := range []drawLoad{{"winning draws", usualConnections, 100}, {"winning draws", 256, 100}, {"draws with 90% misses", usualConnections, 10}} {
		if err := errors.Join(h.measureDraws(load), h.clear()); err != nil {
			return err
		}
	}
	return nil
}

func (h *harness) measureDraws(load drawLoad) error {
	var drawSides []*drawSide
	var sides []*side
	for _, start := range []func(*harness, drawLoad) (*drawSide, error){drawEmbedded, drawMariaDB, drawRedis, drawOnMySQL, drawOnMySQLAndRedis} {
		d, err := start(h, load)
		if err != nil {
			return err
		}
		d.connections = load.connections
		drawSides, sides = append(drawSides, d), append(sides, d.side)
	}
	results, err := h.alternate(sides...)
	for i, r := range results {
		if err := drawSides[i].checkWins(); err != nil {
			return err
		}
		h.report(fmt.Sprintf("%s, %d connections: %s", load.name, load.connections, sides[i].name),
			"%.0f a second (%.0f µs of CPU); embedded makes %.2f times as many", r.perSecond, r.cpuMicros, results[0].perSecond/r.perSecond)
	}
	return err
}

func (d *drawSide) checkWins() error {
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
	return draw{playerID(player), key, string(appendID(nil, (player+visit)%drawPoints))}
}

func playerID(i int) string { return fmt.Sprintf("u%016x", scramble(uint64(i)+1<<40)) }

// wins is the roll for the peers. Their client makes it, so it costs their servers nothing.
func (load drawLoad) wins(n int) bool { return scramble(uint64(n))>>8%100 < load.winPercent }

// drawPointsCSV puts all points within reach of one spot, so that no player travels too fast.
func drawPointsCSV() []byte {
	csv := []byte("id,name,lat,lng\n")
	for i := range drawPoints {
		csv = fmt.Appendf(csv, "%s,%s,%f,%f\n", appendID(nil, i), appendName(nil, i), 22.5431+float64(i%40)*1e-5, 113.9297+float64(i/40)*1e-5)
	}
	return csv
}

func drawEmbedded(h *harness, load drawLoad) (*drawSide, error) {
	return drawRedrain(h, load, "redrain, embedded", nil)
}

func drawOnMySQL(h *harness, load drawLoad) (*drawSide, error) {
	mariaDB, url, err := h.startMariaDB()
	if err != nil {
		return nil, err
	}
	return drawRedrain(h, load, "redrain on MySQL", []*server{mariaDB}, "--db", url)
}

func drawOnMySQLAndRedis(h *harness, load drawLoad) (*drawSide, error) {
	mariaDB, url, err := h.startMariaDB()
	if err != nil {
		return nil, err
	}
	redis, _, err := h.startRedis("--appendonly", "yes")
	if err != nil {
		return nil, err
	}
	return drawRedrain(h, load, "redrain on MySQL and Redis", []*server{mariaDB, redis}, "--db", url, "--redis", "redis://"+redis.address)
}

// drawRedrain counts the CPU time of the stores too.
func drawRedrain(h *harness, load drawLoad, name string, stores []*server, flags ...string) (*drawSide, error) {
	tokens, err := playerTokens()
	if err != nil {
		return nil, err
	}
	d, err := h.deploy(flags...)
	if err != nil {
		return nil, err
	}
	task := fmt.Sprintf("{id: %s, pois: %s, drops: [{prize: card, chance: %d%%, stock: %d}]}", mainTask, mainSet, load.winPercent, drawStock)
	if err := d.launch(fromBytes(drawPointsCSV()), campaignOf(task)); err != nil {
		return nil, err
	}
	wins := new(atomic.Int64)
	s := rawSide(name, d.server,
		func(buffer []byte, n int) []byte { return appendDraw(buffer, nthDraw(n), tokens[n%drawingPlayers]) },
		func(r *bufio.Reader) error { return readDraw(r, wins) })
	s.servers = append(s.servers, stores...)
	return &drawSide{s, wins, d.killAndVerify}, nil
}

var playerTokens = sync.OnceValues(func() (tokens []string, err error) {
	keyring := token.NewKeyring(appSecret, "", time.Now)
	tokens = make([]string, drawingPlayers)
	for i := 0; i < len(tokens) && err == nil; i++ {
		tokens[i], err = keyring.Sign(token.Player{ID: playerID(i)}, 24*time.Hour)
	}
	return tokens, err
})

func appendDraw(buffer []byte, d draw, bearer string) []byte {
	body := `{"campaign":"spring","task":"rain","poi":"` + d.poi + `","lat":22.543287,"lng":113.929811,"accuracy":12}`
	return fmt.Appendf(buffer, "POST /v1/draws HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nIdempotency-Key: %s\r\n"+
		"Content-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", bearer, d.key, len(body), body)
}

// readDraw reads an answer of 200, whose body is one line.
func readDraw(r *bufio.Reader, wins *atomic.Int64) error {
	line, err := r.ReadSlice('\n')
	good := bytes.HasPrefix(line, []byte("HTTP/1.1 200"))
	for err == nil && len(line) > len("\r\n") {
		line, err = r.ReadSlice('\n')
	}
	if err == nil {
		line, err = r.ReadSlice('\n')
	}
	if err == nil && !good {
		return fmt.Errorf("answered %s", line)
	}
	if bytes.Contains(line, []byte(`"result":"won"`)) {
		wins.Add(1)
	}
	return err
}

// killAndVerify kills first, so that a win that was answered and not yet stored is missing.
func (d *deployment) killAndVerify() (awards int64, err error) {
	d.Kill()
	text, err := d.run(nil, "verify", "--json")
	if err != nil {
		return 0, err
	}
	var audit struct{ Awards int64 }
	err = json.Unmarshal([]byte(text), &audit)
	return audit.Awards, err
}
