package api

import (
	"net/http"

	"github.com/redrain/redrain/collector"
)

func districts(_ *http.Request, _ *View, board *collector.Board) (collector.Answer, error) {
	return board.Districts(), nil
}

func districtByID(r *http.Request, view *View, board *collector.Board) (collector.Answer, error) {
	id, err := pathID(r)
	if err != nil {
		return collector.Answer{}, err
	}
	return district(view, board, id)
}

func districtAt(r *http.Request, view *View, board *collector.Board) (collector.Answer, error) {
	q := queryOf(r)
	point, datum := q.position()
	if q.err != nil {
		return collector.Answer{}, q.err
	}
	id, ok := view.Places.DistrictAt(datum.ToWGS84(point))
	if !ok {
		return collector.Answer{}, notFound("this position lies in no district")
	}
	return district(view, board, id)
}

func district(view *View, board *collector.Board, id string) (collector.Answer, error) {
	name, ok := view.Places.DistrictName(id)
	if !ok {
		return collector.Answer{}, notFound("there is no district %.140q", id)
	}
	return board.District(id, name), nil
}
