package desk

import (
	"cmp"
	"context"
	"math"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/poi"
)

const (
	codePointTaken = "id_taken"
	codeLastPoint  = "last_point"
)

// PointRef names a point of a set. Its id may be any text, so it is no part of a path.
type PointRef struct {
	Ref
	POI string `json:"poi" doc:"The point's id."`
}

// PointEdit says where a point is to lie.
type PointEdit struct {
	PointRef
	Name  *string  `json:"name,omitempty" doc:"A move keeps the name unless one is given."`
	Lat   *float64 `json:"lat"`
	Lng   *float64 `json:"lng"`
	Datum string   `json:"datum,omitempty" doc:"Of lat and lng: wgs84, which is the default, gcj02 or bd09."`
}

// PointChange is a point before and after, in WGS-84. It is null where it was or is not there.
type PointChange struct {
	Before *poi.SamplePoint `json:"before"`
	After  *poi.SamplePoint `json:"after"`
}

// AddPoint adds a point to a set that exists.
func (d *Desk) AddPoint(ctx context.Context, actor Actor, in PointEdit) (PointChange, error) {
	return d.editPoint(ctx, actor, "poi.add", in.PointRef, func(old *poi.SamplePoint) (*poi.SamplePoint, error) {
		if old != nil {
			return nil, &Refusal{Code: codePointTaken, Field: "poi", Detail: "the set already has a point with this id"}
		}
		return in.point("")
	})
}

// MovePoint moves or renames a point. It keeps its id, and so players' tries at it.
func (d *Desk) MovePoint(ctx context.Context, actor Actor, in PointEdit) (PointChange, error) {
	return d.editPoint(ctx, actor, "poi.move", in.PointRef, func(old *poi.SamplePoint) (*poi.SamplePoint, error) {
		if old == nil {
			return nil, noPoint()
		}
		return in.point(old.Name)
	})
}

// RemovePoint takes a point out of its set, unless it is the last.
func (d *Desk) RemovePoint(ctx context.Context, actor Actor, in PointRef) (PointChange, error) {
	return d.editPoint(ctx, actor, "poi.remove", in, func(old *poi.SamplePoint) (gone *poi.SamplePoint, err error) {
		if old == nil {
			err = noPoint()
		}
		return gone, err
	})
}

func noPoint() error { return refuse(codeNotFound, "the set has no point with this id") }

func (in PointEdit) point(oldName string) (*poi.SamplePoint, error) {
	datum, err := readDatum(in.Datum)
	if err := cmp.Or(checkDegrees("lat", in.Lat, 90), checkDegrees("lng", in.Lng, 180), err); err != nil {
		return nil, err
	}
	at := datum.ToWGS84(geo.Point{Lat: *in.Lat, Lng: *in.Lng})
	return &poi.SamplePoint{ID: in.POI, Name: *cmp.Or(in.Name, &oldName), Lat: at.Lat, Lng: at.Lng}, nil
}

func checkDegrees(field string, degrees *float64, most float64) error {
	if degrees == nil || math.IsNaN(*degrees) || math.Abs(*degrees) > most {
		return invalid(field, "must be a number from -%[1]g to %[1]g", most)
	}
	return nil
}

func (d *Desk) editPoint(ctx context.Context, actor Actor, action string, at PointRef,
	change func(*poi.SamplePoint) (*poi.SamplePoint, error),
) (made PointChange, err error) {
	err = d.record(ctx, actor, deed{operate, action, at.ID}, func() (effect, error) {
		err := d.places.Edit(ctx, at.ID, at.POI, func(old *poi.SamplePoint) (_ *poi.SamplePoint, err error) {
			made.Before = old
			made.After, err = change(old)
			return made.After, err
		})
		return effect{true, made.Before, made.After}, placeRefusal(err)
	})
	return made, err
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
