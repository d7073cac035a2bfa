package admin

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/poi"
)

// maxSheetRows is what a sheet of Excel holds under its header.
const maxSheetRows = 1<<20 - 1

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
	usedBy, err := d.campaignsOn(ctx, set.ID)
	return SetDetail{list.Sets[i], append([]string{}, usedBy...)}, err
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

// PointSearch asks for a page of a set.
type PointSearch struct {
	Ref
	Page
	Text string `query:"q" doc:"Part of an id or a name, in any case."`
}

// PointList is a page of points, by id and in WGS-84.
type PointList struct {
	Points     []poi.SamplePoint `json:"points"`
	NextCursor *string           `json:"next_cursor"`
}

// Points searches a set.
func (d *Desk) Points(ctx context.Context, actor Actor, in PointSearch) (PointList, error) {
	if err := actor.require(view); err != nil {
		return PointList{}, err
	}
	// The cursor is a point's id, which may be any text.
	points, next, err := readPage(Page{Limit: in.Limit}, func(p poi.SamplePoint) string { return p.ID }, func(limit int) ([]poi.SamplePoint, error) {
		return d.places.Search(ctx, poi.Search{Set: in.ID, Text: in.Text, After: in.Cursor, Limit: limit})
	})
	return PointList{points, next}, placeRefusal(err)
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

// setExport asks for a set as a file.
type setExport struct {
	Ref
	Format string `query:"format" doc:"csv, which is the default, or xlsx."`
	Datum  string `query:"datum" doc:"wgs84, which is the default, gcj02 or bd09."`
}

// exportSet returns a set as a file, which is read as it is written.
func (d *Desk) exportSet(ctx context.Context, actor Actor, in setExport) (Download, error) {
	set, err := d.Set(ctx, actor, in.Ref)
	if err != nil {
		return Download{}, err
	}
	datum, err := readDatum(in.Datum)
	format := cmp.Or(in.Format, "csv")
	switch {
	case err != nil:
		return Download{}, err
	case format != "csv" && format != "xlsx":
		return Download{}, invalid("format", "must be csv or xlsx")
	case format == "xlsx" && !set.FitsSheet():
		return Download{}, invalid("format", "must be csv for a set with more points than a sheet of Excel has rows")
	}
	return Download{Name: set.ID + "." + format, Logger: d.logger, Write: func(out io.Writer) error {
		return d.places.ExportPOIs(ctx, out, poi.ExportOptions{Set: set.ID, Datum: datum, Format: format})
	}}, nil
}

func readDatum(name string) (geo.Datum, error) {
	datum, err := geo.ParseDatum(name)
	if err != nil {
		return 0, invalid("datum", "must be wgs84, gcj02 or bd09")
	}
	return datum, nil
}
