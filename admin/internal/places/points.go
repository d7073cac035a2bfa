package places

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/audit"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/ident"
	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/poi"
)

const (
	codePointTaken = "id_taken"
	codeLastPoint  = "last_point"
)

var (
	errNoPoint    = action.Refuse(action.CodeNotFound, "admin:no_point", "the set has no point with this id")
	errPointTaken = action.RefuseFor(codePointTaken, "poi", message.New("admin:point_taken", "the set already has a point with this id"))
)

// PointSearch asks for a page of a set.
type PointSearch struct {
	action.Ref
	action.Page
	Text string `query:"q" doc:"Part of an id or a name, in any case."`
}

// PointList is a page of points, by id and in WGS-84.
type PointList struct {
	Points     []poi.SamplePoint `json:"points"`
	NextCursor *string           `json:"next_cursor"`
}

var searchPoints = action.Route("GET /sets/{id}/points", action.View, "Search a set")

// Points searches a set.
func (s *Service) Points(ctx context.Context, actor action.Actor, in PointSearch) (PointList, error) {
	if err := searchPoints.Check(actor); err != nil {
		return PointList{}, err
	}
	// The cursor is a point's id, which may be any text, so ReadPage must not check it.
	points, next, err := action.ReadPage(action.Page{Limit: in.Limit}, func(p poi.SamplePoint) string { return p.ID }, func(limit int) ([]poi.SamplePoint, error) {
		return s.places.Search(ctx, poi.Search{Set: in.ID, Text: in.Text, After: in.Cursor, Limit: limit})
	})
	return PointList{points, next}, placeRefusal(err)
}

// PointRef names a point of a set. Its id may be any text, so it is no part of a path.
type PointRef struct {
	action.Ref
	POI string `json:"poi" doc:"The point's id."`
}

// PointEdit says where a point is to lie.
type PointEdit struct {
	PointRef
	Name  *string  `json:"name,omitempty" doc:"A move keeps the name unless one is given."`
	Lat   *float64 `json:"lat"`
	Lng   *float64 `json:"lng"`
	Datum string   `json:"datum,omitempty" doc:"Of lat and lng: wgs84, which is the default, gcj02 or bd09."`

	Attributes map[string]string `json:"attributes,omitempty" doc:"Texts that players can see. An empty one is removed, and those not named stay."`
}

// PointChange is a point before and after, in WGS-84. It is null where it was or is not there.
type PointChange struct {
	Before *poi.SamplePoint `json:"before"`
	After  *poi.SamplePoint `json:"after"`
}

var addPoint = action.Route("POST /sets/{id}/points", action.Operate, "Add a point", codePointTaken).
	Audited("poi.add", "Added a point", "Added the point[ {name}][ ({id})] to the set {set}")

// AddPoint adds a point to a set that exists.
func (s *Service) AddPoint(ctx context.Context, actor action.Actor, in PointEdit) (PointChange, error) {
	return s.editPoint(ctx, actor, s.places.Edit, addPoint, in.PointRef, func(old *poi.SamplePoint) (*poi.SamplePoint, error) {
		if old != nil {
			return nil, errPointTaken
		}
		return in.point(poi.SamplePoint{})
	})
}

// PlacePoint is AddPoint for a form. It starts the set if need be, and does nothing if the very same point is there.
func (s *Service) PlacePoint(ctx context.Context, actor action.Actor, in PointEdit) (PointChange, error) {
	if !ident.Valid(in.ID) {
		return PointChange{}, cmp.Or(addPoint.Check(actor), ErrBadSetName)
	}
	made, err := s.editPoint(ctx, actor, s.places.EditOrStart, addPoint, in.PointRef, func(old *poi.SamplePoint) (*poi.SamplePoint, error) {
		point, err := in.point(poi.SamplePoint{})
		if err == nil && old != nil {
			return point, errPointTaken
		}
		return point, err
	})
	if errors.Is(err, errPointTaken) && samePoint(*made.Before, *made.After) {
		return made, nil
	}
	return made, err
}

var startSet = action.Route("POST /sets/{id}/start", action.Operate, "Start a set without a file, with its first point", codePointTaken)

// start may be repeated for as long as the set has only that point.
func (s *Service) start(ctx context.Context, actor action.Actor, in PointEdit) (PointChange, error) {
	if err := startSet.Check(actor); err != nil {
		return PointChange{}, err
	}
	set, err := s.findSet(ctx, in.ID)
	isRepeat := false
	if err == nil && set.Points == 1 {
		_, isRepeat, err = s.places.Name(ctx, in.ID, in.POI)
	}
	if err != nil || set.ID != "" && !isRepeat {
		return PointChange{}, cmp.Or(err, action.RefuseFor(codePointTaken, "", errSetExists))
	}
	return s.PlacePoint(ctx, actor, in)
}

// samePoint allows for the rounding of a stored position.
func samePoint(a, b poi.SamplePoint) bool {
	const roundingMeters = 0.02
	return a.Name == b.Name && a.Attributes == b.Attributes && geo.Distance(geo.Point{Lat: a.Lat, Lng: a.Lng}, geo.Point{Lat: b.Lat, Lng: b.Lng}) < roundingMeters
}

var movePoint = action.Route("POST /sets/{id}/points/move", action.Operate, "Move or rename a point, or change its attributes").
	Audited("poi.move", "Moved or renamed a point", "Changed the point[ {name}][ ({id})] of the set {set}")

// MovePoint changes a point. It keeps its id, so players' tries at it still count.
func (s *Service) MovePoint(ctx context.Context, actor action.Actor, in PointEdit) (PointChange, error) {
	return s.editPoint(ctx, actor, s.places.Edit, movePoint, in.PointRef, func(old *poi.SamplePoint) (*poi.SamplePoint, error) {
		if old == nil {
			return nil, errNoPoint
		}
		return in.point(*old)
	})
}

var removePoint = action.Route("POST /sets/{id}/points/remove", action.Operate, "Remove a point", codeLastPoint).
	Audited("poi.remove", "Removed a point", "Removed the point[ {name}][ ({id})] from the set {set}")

// RemovePoint takes a point out of its set, unless it is the last.
func (s *Service) RemovePoint(ctx context.Context, actor action.Actor, in PointRef) (PointChange, error) {
	return s.editPoint(ctx, actor, s.places.Edit, removePoint, in, func(old *poi.SamplePoint) (gone *poi.SamplePoint, err error) {
		if old == nil {
			err = errNoPoint
		}
		return gone, err
	})
}

type pointChanger = func(old *poi.SamplePoint) (*poi.SamplePoint, error)

func (s *Service) editPoint(ctx context.Context, actor action.Actor, edit func(ctx context.Context, set, id string, change pointChanger) error,
	what action.Audited, at PointRef, change pointChanger,
) (made PointChange, err error) {
	err = s.audit.Record(ctx, actor, what, at.ID, func() (audit.Effect, error) {
		err := edit(ctx, at.ID, at.POI, func(old *poi.SamplePoint) (_ *poi.SamplePoint, err error) {
			made.Before = old
			made.After, err = change(old)
			return made.After, err
		})
		return audit.Changed(made.Before, made.After), placeRefusal(err)
	})
	return made, err
}

func (in PointEdit) point(old poi.SamplePoint) (*poi.SamplePoint, error) {
	datum, err := ReadDatum(in.Datum)
	if err := cmp.Or(checkDegrees("lat", in.Lat, 90), checkDegrees("lng", in.Lng, 180), err); err != nil {
		return nil, err
	}
	values := old.Attributes.Map()
	maps.Copy(values, in.Attributes)
	attributes, err := poi.NewAttributes(values)
	if err != nil {
		return nil, action.RefuseFor(action.CodeInvalid, "attributes", err)
	}
	at := datum.ToWGS84(geo.Point{Lat: *in.Lat, Lng: *in.Lng})
	return &poi.SamplePoint{ID: in.POI, Name: *cmp.Or(in.Name, &old.Name), Lat: at.Lat, Lng: at.Lng, Attributes: attributes}, nil
}

func checkDegrees(field string, degrees *float64, most float64) error {
	if degrees == nil || math.IsNaN(*degrees) || math.Abs(*degrees) > most {
		return action.Invalid(field, "admin:bad_degrees", "must be a number from -%[1]g to %[1]g", most)
	}
	return nil
}
