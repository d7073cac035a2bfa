package api

import (
	"net/http"

	"github.com/redrain/redrain/collector"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/poi"
)

const (
	defaultRadiusMeters = 400
	maxRadiusMeters     = 5000
	defaultPoints       = 50
	maxPoints           = 200
)

// search is the scratch of one nearby request, and is reused by later ones.
type search struct {
	searcher poi.Searcher
	query    poi.Query
	datum    geo.Datum
	campaign string
	board    *collector.Board
	live     []int32
	body     []byte
}

func newSearch() *search {
	s := &search{}
	s.query.TasksIn = func(set int, districts geo.DistrictChain) []int32 {
		s.live = s.board.AppendLiveIn(s.live[:0], set, districts, s.campaign)
		return s.live
	}
	return s
}

func (s *server) nearby(w http.ResponseWriter, r *http.Request) error {
	search := s.searches.Get().(*search)
	defer s.searches.Put(search)
	if err := search.parse(queryOf(r)); err != nil {
		return err
	}
	err := s.inView(func(view *View) error {
		search.board = s.Collector.Board(view.Layout)
		search.query.LiveSets = search.board.LiveSets(search.campaign)
		hits := search.searcher.Nearby(view.Places, search.query)
		search.body = appendNearby(search.body[:0], hits, view.Layout.Task, search.datum, refreshAfterSeconds[s.Pressure.State().Step])
		return nil
	})
	if err != nil {
		return err
	}
	return writeTagged(w, r, collector.Answer{Body: search.body})
}

func (s *search) parse(q query) error {
	center, datum := q.position()
	s.datum, s.campaign = datum, q.text("campaign")
	s.query.Center, s.query.RadiusMeters = datum.ToWGS84(center), defaultRadiusMeters
	if radius := q.number("radius"); radius != nil {
		if *radius <= 0 || *radius > maxRadiusMeters {
			q.fail(invalid("radius", "must be above 0 and at most %d metres, not %g", maxRadiusMeters, *radius))
		}
		s.query.RadiusMeters = *radius
	}
	s.query.Limit = q.limit(defaultPoints, maxPoints)
	return q.err
}
