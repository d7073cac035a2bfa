package campaigns

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/audit"
	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/lottery"
	"github.com/redrain/redrain/poi"
)

// This file is about a task's single places: listing them, and pausing one.

// PlaceRef names one place of a campaign's task.
type PlaceRef struct {
	action.Ref
	Task string `json:"task"`
	POI  string `json:"poi"`
}

func (p PlaceRef) point() lottery.Point {
	return lottery.Point{Campaign: p.ID, Task: p.Task, POI: p.POI}
}

func (p PlaceRef) subject() string { return p.ID + "/" + p.Task + "/" + p.POI }

var pausePlace = action.Route("POST /campaigns/{id}/places/pause", action.Operate, "Stop the draws of a task at one place").
	Audited("place.pause", "Paused a place", "Paused the place {place} in {task}[ of {campaign}]")

// PausePlace stops the draws of a task at one of its places.
func (s *Service) PausePlace(ctx context.Context, actor action.Actor, in PlaceRef) (outcome action.Outcome, err error) {
	err = s.audit.Record(ctx, actor, pausePlace, in.subject(), func() (audit.Effect, error) {
		if _, err = s.findPlace(ctx, in); err == nil {
			outcome.Changed, err = s.ledger.SetPointPaused(ctx, in.point(), true)
		}
		return audit.Switched(outcome.Changed, "paused", true), err
	})
	return outcome, err
}

var resumePlace = action.Route("POST /campaigns/{id}/places/resume", action.Operate, "Lift the pause of one place").
	Audited("place.resume", "Resumed a place", "Resumed the place {place} in {task}[ of {campaign}]")

// ResumePlace lifts the pause of a place, even if the place has left its task since.
func (s *Service) ResumePlace(ctx context.Context, actor action.Actor, in PlaceRef) (outcome action.Outcome, err error) {
	err = s.audit.Record(ctx, actor, resumePlace, in.subject(), func() (audit.Effect, error) {
		outcome.Changed, err = s.ledger.SetPointPaused(ctx, in.point(), false)
		if !outcome.Changed && action.UnlessRefused(err) == nil {
			_, err = s.findPlace(ctx, in) // a mistyped id must not pass for a place that is open
		}
		return audit.Switched(outcome.Changed, "paused", false), err
	})
	return outcome, err
}

// PlaceQuery asks for a page of a task's places.
type PlaceQuery struct {
	action.Ref
	Task string `query:"task,required"`
	Text string `query:"q" doc:"Part of an id, a name or an attribute, in any case."`
	Only string `query:"only" choices:"paused sold_out" doc:"paused or sold_out."`
	action.Page
}

// TaskPlacePage is a part of a task's places.
type TaskPlacePage struct {
	Places     []TaskPlace `json:"places" doc:"By id, and then the paused ones that have left the task."`
	NextCursor *string     `json:"next_cursor"`
}

// TaskPlace is a place at which a task is played.
type TaskPlace struct {
	POI        string            `json:"poi"`
	Name       string            `json:"name"`
	Attributes map[string]string `json:"attributes"`
	Paused     bool              `json:"paused"`
	Gone       bool              `json:"gone" doc:"It has left the task, and is listed only for its pause."`
	Pools      []PoolStock       `json:"pools" doc:"Those it draws from, in the round that began last. Without poi in per, it shares them with other places."`
	// Code is only for pages, and for those who may see it. The API gives codes out where that is audited.
	Code string `json:"-"`

	position int
}

// PoolStock is what is left in one pool.
type PoolStock struct {
	Prize string `json:"prize"`
	Left  int64  `json:"left"`
	Stock int64  `json:"stock"`
}

// PoolStocks says what is left in an area's pools of a task. It lists none if the task has none in the stock's round.
func PoolStocks(stock lottery.Stock, task *config.Task, area string) []PoolStock {
	pools := []PoolStock{}
	for i := range task.Drops {
		drop := stock.Revision.DropIn(task, &task.Drops[i], area)
		if pool := task.Pool(drop.Prize, stock.Round, area); stock.Revision.HasPool(pool) {
			pools = append(pools, PoolStock{drop.Prize, max(0, drop.Stock-stock.Issued[pool]), drop.Stock})
		}
	}
	return pools
}

// SoldOut reports whether there are pools, and all are empty.
func SoldOut(pools []PoolStock) bool {
	return len(pools) > 0 && !slices.ContainsFunc(pools, func(pool PoolStock) bool { return pool.Left > 0 })
}

func (q PlaceQuery) selects(place TaskPlace) bool {
	if q.Only == "paused" && !place.Paused || q.Only == "sold_out" && !SoldOut(place.Pools) {
		return false
	}
	texts := slices.AppendSeq([]string{place.POI, place.Name}, maps.Values(place.Attributes))
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(q.Text)) })
}

var listPlaces = action.Route("GET /campaigns/{id}/places", action.View, "List a task's places, with their pauses and what each has left")

// Places lists a task's places. It has no index, and reads the set until the page is full.
func (s *Service) Places(ctx context.Context, actor action.Actor, in PlaceQuery) (page TaskPlacePage, err error) {
	if err := cmp.Or(listPlaces.Check(actor), action.CheckChoice("only", in.Only, "paused", "sold_out")); err != nil {
		return page, err
	}
	skipped, err := in.Offset()
	if err != nil {
		return page, err
	}
	revision, task, err := s.taskWithPlaces(ctx, in.ID, in.Task)
	if err != nil {
		return page, err
	}
	cursorOf := func(last TaskPlace) string { return strconv.Itoa(last.position) }
	page.Places, page.NextCursor, err = action.ReadPage(in.Page, cursorOf, func(limit int) ([]TaskPlace, error) {
		found, position := []TaskPlace{}, 0
		err := s.eachTaskPlace(ctx, revision, task, func(place TaskPlace) bool {
			if position++; position > skipped && in.selects(place) {
				place.position = position
				found = append(found, place)
			}
			return len(found) < limit
		})
		return found, err
	})
	if err != nil || !task.Claim.NeedsCode() || !exportPosters.Allows(actor) {
		return page, err
	}
	code, err := s.ledger.PointCodes(ctx, in.ID, task.ID)
	for i := 0; err == nil && i < len(page.Places); i++ {
		if place := &page.Places[i]; !place.Gone {
			place.Code = code(place.POI)
		}
	}
	return page, err
}

// eachTaskPlace visits a task's places and then the paused ones that have left it, until visit returns false.
func (s *Service) eachTaskPlace(ctx context.Context, revision *config.Revision, task *config.Task, visit func(TaskPlace) bool) error {
	stock, stockErr := s.ledger.Stock(ctx, revision.Campaign.ID)
	points, err := s.ledger.PausedPoints(ctx, revision.Campaign.ID)
	if err := errors.Join(stockErr, err); err != nil {
		return err
	}
	stock.Revision = revision // the counts may be a second older than a top-up
	unvisitedPauses := map[string]bool{}
	for _, point := range points {
		if point.Task == task.ID {
			unvisitedPauses[point.POI] = true
		}
	}
	for place, err := range s.livePlaces(ctx, revision, task) {
		if err != nil || !visit(TaskPlace{POI: place.ID, Name: place.Name, Attributes: place.Attributes, Paused: unvisitedPauses[place.ID], Pools: PoolStocks(stock, task, place.area)}) {
			return err
		}
		delete(unvisitedPauses, place.ID)
	}
	for _, id := range slices.Sorted(maps.Keys(unvisitedPauses)) {
		if !visit(TaskPlace{POI: id, Attributes: map[string]string{}, Paused: true, Gone: true, Pools: []PoolStock{}}) {
			break
		}
	}
	return nil
}

// livePlace is a POI at which a task can be drawn, with the area whose pools it draws from.
type livePlace struct {
	poi.Details
	area string
}

// livePlaces yields them by id. An error comes last.
func (s *Service) livePlaces(ctx context.Context, revision *config.Revision, task *config.Task) iter.Seq2[livePlace, error] {
	return func(yield func(livePlace, error) bool) {
		for point, err := range s.places.All(ctx, task.Set) {
			if area, live := revision.AreaFor(task, point.ID, point.Districts); (live || err != nil) && !yield(livePlace{point, area}, err) {
				return
			}
		}
	}
}

// findPlace refuses a POI at which the task cannot be drawn.
func (s *Service) findPlace(ctx context.Context, in PlaceRef) (poi.Details, error) {
	revision, task, err := s.taskWithPlaces(ctx, in.ID, in.Task)
	if err != nil {
		return poi.Details{}, err
	}
	point, found, err := s.places.Details(ctx, task.Set, in.POI)
	switch _, live := revision.AreaFor(task, in.POI, point.Districts); {
	case err != nil:
		return point, err
	case !found:
		return point, action.Refuse(action.CodeNotFound, "admin:no_place", "the set %q of task %q has no place with the id %.130q", task.Set, task.ID, in.POI)
	case !live:
		return point, action.Refuse(action.CodeNotFound, "admin:place_left_out", "task %q leaves out the place %q, which lies outside its districts or has no pools yet", task.ID, in.POI)
	}
	return point, nil
}

func (s *Service) taskWithPlaces(ctx context.Context, campaign, id string) (*config.Revision, *config.Task, error) {
	revision, err := s.published.Get(ctx, campaign)
	if err != nil {
		return nil, nil, err
	}
	switch task, found := revision.Campaign.Task(id); {
	case id == "":
		return nil, nil, action.Invalid("task", "admin:required", "must not be empty")
	case !found:
		return nil, nil, action.Refuse(action.CodeNotFound, "admin:no_task", "campaign %q has no task %.70q", campaign, id)
	case !task.Claim.HasPoints():
		return nil, nil, action.Refuse(action.CodeInvalid, "admin:task_without_places", "task %q has no places, since its claim is %s", id, task.Claim)
	default:
		return revision, task, s.checkSet(ctx, task.Set)
	}
}
