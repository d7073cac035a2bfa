package api

import (
	"encoding/json"
	"net/http"

	"github.com/redrain/redrain/collector"
	"github.com/redrain/redrain/config"
)

type pointJSON struct {
	Campaign   string            `json:"campaign"`
	Task       string            `json:"task"`
	POI        string            `json:"poi"`
	Name       string            `json:"name"`
	Lat        json.RawMessage   `json:"lat"`
	Lng        json.RawMessage   `json:"lng"`
	Live       bool              `json:"live"`
	Attributes map[string]string `json:"attributes"`
}

// point also answers for a point that is not live now, since a poster or a stamp card may lead to it.
func point(r *http.Request, view *View, board *collector.Board) (collector.Answer, error) {
	q := queryOf(r)
	campaignID, taskID, id := q.id("campaign"), q.id("task"), q.id("poi")
	datum, err := parseDatum(q.text("datum"))
	if q.fail(err); q.err != nil {
		return collector.Answer{}, q.err
	}
	revision, task, err := findTask(view, board, campaignID, taskID)
	if err != nil {
		return collector.Answer{}, err
	}
	place, found := view.Places.Details(view.Layout.Set(campaignID, taskID), id)
	if _, covered := revision.AreaFor(task, id, place.Districts); !found || !covered {
		return collector.Answer{}, notFound("task %q has no point %q", taskID, id)
	}
	position := datum.FromWGS84(place.Point)
	body, err := json.Marshal(pointJSON{
		Campaign: campaignID, Task: taskID, POI: id, Name: place.Name, Lat: appendDegrees(nil, position.Lat), Lng: appendDegrees(nil, position.Lng),
		Live: board.LiveAt(campaignID, taskID, id, place.Districts), Attributes: place.Attributes,
	})
	return collector.Answer{Body: append(body, '\n')}, err
}

// findTask answers for what the board does not show as for what does not exist.
func findTask(view *View, board *collector.Board, campaignID, taskID string) (*config.Revision, *config.Task, error) {
	revision, ok := view.Catalog.Campaign(campaignID)
	if !ok || !board.Shows(revision.Campaign, nil) {
		return nil, nil, notFound("there is no campaign %q", campaignID)
	}
	task, ok := revision.Campaign.Task(taskID)
	if !ok || !board.Shows(revision.Campaign, task) {
		return nil, nil, notFound("campaign %q has no task %q", campaignID, taskID)
	}
	return revision, task, nil
}
