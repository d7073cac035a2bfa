package play

import (
	"encoding/json"
	"net/http"
	"strconv"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/web"
)

const maxZoom = 20

// Demo is a made-up country in which anyone may play.
type Demo struct {
	// Start is where a player stands at first.
	Start geo.Point
	// Campaign is the one that /play shows unless its address names another.
	Campaign string
	// NewPlayer returns the token of a new player, who is no guest and so may win cash.
	NewPlayer func() (string, error)
	// Tile draws the map as SVG.
	Tile func(zoom, column, row int) []byte
}

// HostDemo makes the page give anyone a full player's token, and lets players walk by clicking.
func (s *Site) HostDemo(demo Demo) { s.demo.Store(&demo) }

func (s *Site) inDemo(next func(http.ResponseWriter, *http.Request, *Demo)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		demo := s.demo.Load()
		if demo == nil {
			http.NotFound(w, r)
			return
		}
		web.Protect(w.Header())
		next(w, r, demo)
	}
}

func (s *Site) newPlayer(w http.ResponseWriter, _ *http.Request, demo *Demo) {
	token, err := demo.NewPlayer()
	var body []byte
	if err == nil {
		body, err = json.Marshal(map[string]string{"token": token})
	}
	if err != nil {
		s.fail(w, err)
		return
	}
	send(w, "application/json", body)
}

func tile(w http.ResponseWriter, r *http.Request, demo *Demo) {
	zoom, isZoom := numberBelow(r.PathValue("z"), maxZoom+1)
	column, isColumn := numberBelow(r.PathValue("x"), 1<<zoom)
	row, isRow := numberBelow(r.PathValue("y"), 1<<zoom)
	if !isZoom || !isColumn || !isRow {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Cache-Control", "max-age=3600")
	send(w, "image/svg+xml", demo.Tile(zoom, column, row))
}

func numberBelow(text string, limit int) (int, bool) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 || n >= limit {
		return 0, false
	}
	return n, true
}
