package desk

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/redrain/redrain/poi"
)

// SetList holds all sets, by id.
type SetList struct {
	Sets []poi.Set `json:"sets"`
}

// Sets lists the sets of POIs.
func (d *Desk) Sets(ctx context.Context, actor Actor) (SetList, error) {
	if err := actor.require(view); err != nil {
		return SetList{}, err
	}
	sets, err := d.places.Sets(ctx)
	return SetList{sets}, err
}

// SetDetail is a set and what depends on it.
type SetDetail struct {
	poi.Set
	UsedBy []string `json:"used_by" doc:"The published campaigns that use it and have not ended."`
}

// FitsSheet reports whether the set can be exported as a workbook.
func (s SetDetail) FitsSheet() bool { return s.Points <= maxSheetRows }

// Set describes one set.
func (d *Desk) Set(ctx context.Context, actor Actor, set Ref) (SetDetail, error) {
	list, err := d.Sets(ctx, actor)
	if err != nil {
		return SetDetail{}, err
	}
	i := slices.IndexFunc(list.Sets, func(s poi.Set) bool { return s.ID == set.ID })
	if i < 0 {
		return SetDetail{}, placeRefusal(poi.ErrNoSet)
	}
	revisions, err := d.publishedRevisions(ctx)
	return SetDetail{list.Sets[i], append([]string{}, campaignsOn(set.ID, revisions, d.now())...)}, err
}

// placeRefusal turns the store's definite answers into refusals.
func placeRefusal(err error) error {
	switch {
	case errors.Is(err, poi.ErrNoSet):
		return refuse(codeNotFound, "there is no such set")
	case errors.Is(err, poi.ErrBadID):
		return invalid("poi", "%s", poi.ErrBadID)
	case errors.Is(err, poi.ErrBadName):
		return invalid("name", "%s", poi.ErrBadName)
	case errors.Is(err, poi.ErrLastPoint):
		return refuse(codeLastPoint, "%s", poi.ErrLastPoint)
	}
	return err
}

// setView is a set in a part of the map.
type setView struct {
	Ref
	MapView
}

// sketchSet returns the points in a view, or their density if they are many.
func (d *Desk) sketchSet(ctx context.Context, actor Actor, in setView) (poi.Sketch, error) {
	if err := cmp.Or(actor.require(view), in.check()); err != nil {
		return poi.Sketch{}, err
	}
	sketch, err := d.places.Sketch(ctx, in.ID, poi.Bounds(cmp.Or(in.MapView, MapView{-90, -180, 90, 180})))
	return sketch, placeRefusal(err)
}
