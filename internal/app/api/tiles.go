package api

import (
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/redrain/redrain/collector"
	"github.com/redrain/redrain/poi"
)

const maxZoom = 20

// publicFor holds the values of Cache-Control, by their seconds.
var publicFor = func() (values [][]string) {
	for seconds := range slices.Max(refreshAfterSeconds[:]) + 1 {
		values = append(values, []string{"public, max-age=" + strconv.FormatInt(seconds, 10)})
	}
	return values
}()

func (s *server) tile(format *tileFormat) handler {
	return s.limitAddress(func(w http.ResponseWriter, r *http.Request) error {
		q := queryOf(r)
		z := q.pathNumber(r, "z", maxZoom)
		address := poi.TileQuery{Z: z, X: q.pathNumber(r, "x", 1<<z-1), Y: q.pathNumber(r, "y", 1<<z-1), Datum: q.datum(), Limit: maxPoints}
		campaign := q.text("campaign")
		if q.err != nil {
			return q.err
		}
		var answer collector.Answer
		var until time.Time
		err := s.inView(func(view *View) (err error) {
			board := s.boardFor(w, r, view)
			plan := board.TilePlan(view.Places, campaign)
			until = board.Until()
			answer, err = s.tiles.get(tileKey{plan.Digest, address, format}, func() ([]byte, error) {
				hits, clusters := view.Places.Tile(plan, address)
				return format.encode(tileContent{address, hits, clusters, view.Layout.Task})
			})
			return err
		})
		if err != nil {
			return err
		}
		if header := w.Header(); !isPrivate(header) {
			header["Cache-Control"] = publicFor[min(max(int64(until.Sub(s.Now())/time.Second), 0), refreshAfterSeconds[s.Pressure.State().Step])]
		}
		return writeTaggedAs(w, r, format.mediaType, answer)
	})
}

// pathNumber reads a part of the path. It takes one spelling of each number, so that a CDN keeps a tile once.
func (q *query) pathNumber(r *http.Request, name string, most uint32) uint32 {
	text := chi.URLParam(r, name)
	n, err := strconv.ParseUint(text, 10, 32)
	if err != nil || n > uint64(most) || len(text) > 1 && text[0] == '0' {
		q.fail(invalid(name, "must be a whole number from 0 to %d, not %.40q", most, text))
		return 0
	}
	return uint32(n)
}
