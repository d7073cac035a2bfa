package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redrain/redrain/internal/app/token"
)

func drawEmbedded(l *lab, load drawLoad) (*drawer, error) {
	return drawRedrain(l, load, "redrain, embedded", nil)
}

func drawOnMySQL(l *lab, load drawLoad) (*drawer, error) {
	mariaDB, url, err := l.startMariaDB()
	if err != nil {
		return nil, err
	}
	return drawRedrain(l, load, "redrain on MySQL", []*server{mariaDB}, "--db", url)
}

func drawOnMySQLAndRedis(l *lab, load drawLoad) (*drawer, error) {
	mariaDB, url, err := l.startMariaDB()
	if err != nil {
		return nil, err
	}
	redis, err := l.startRedis("--appendonly", "yes")
	if err != nil {
		return nil, err
	}
	return drawRedrain(l, load, "redrain on MySQL and Redis", []*server{mariaDB, redis}, "--db", url, "--redis", "redis://"+redis.address)
}

// drawRedrain counts the CPU time of the stores too.
func drawRedrain(l *lab, load drawLoad, name string, stores []*server, flags ...string) (*drawer, error) {
	tokens, err := playerTokens()
	if err != nil {
		return nil, err
	}
	d, err := l.deploy(flags...)
	if err != nil {
		return nil, err
	}
	if _, err := d.run(strings.NewReader(stallsCSV()), "import", "pois", "-", "--set", "stalls", "--datum", "wgs84"); err != nil {
		return nil, err
	}
	task := fmt.Sprintf("{id: rain, pois: stalls, drops: [{prize: card, chance: %d%%, stock: %d}]}", load.winPercent, drawStock)
	if err := d.apply(campaignOf(task)); err != nil {
		return nil, err
	}
	if err := d.serve(); err != nil {
		return nil, err
	}
	wins := new(atomic.Int64)
	s := wireSide(name, &d.server,
		func(buffer []byte, n int) []byte { return appendDraw(buffer, nthDraw(n), tokens[n%drawingPlayers]) },
		func(r *bufio.Reader) error { return readDraw(r, wins) })
	s.servers = append(s.servers, stores...)
	return &drawer{s, wins, d.killAndVerify}, nil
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

// killAndVerify leaves the server no time to save what it has only promised.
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
