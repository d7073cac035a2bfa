package api

import (
	"net/http"

	"github.com/redrain/redrain/collector"
)

func (s *server) districts(_ *http.Request, view *View) (collector.Answer, error) {
	return s.Collector.Board(view.Layout).Districts(), nil
}

func (s *server) districtByID(r *http.Request, view *View) (collector.Answer, error) {
	id, err := pathID(r)
	if err != nil {
		return collector.Answer{}, err
	}
	return s.district(view, id)
}

func (s *server) districtAt(r *http.Request, view *View) (collector.Answer, error) {
	q := queryOf(r)
	point, datum := q.position()
	if q.err != nil {
		return collector.Answer{}, q.err
	}
	id, ok := view.Places.DistrictAt(datum.ToWGS84(point))
	if !ok {
		return collector.Answer{}, notFound("this position lies in no district")
	}
	return s.district(view, id)
}

func (s *server) district(view *View, id string) (collector.Answer, error) {
	name, ok := view.Places.DistrictName(id)
	if !ok {
		return collector.Answer{}, notFound("there is no district %.140q", id)
	}
	return s.Collector.Board(view.Layout).District(id, name), nil
}
