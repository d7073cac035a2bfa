package places

import (
	"cmp"
	"context"
	"math"
	"sync"

	"github.com/paulmach/orb"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/outline"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/poi"
)

// MapView is a part of the map, in WGS-84. The zero value stands for everything.
type MapView struct {
	South float64 `query:"south" doc:"Give all four sides, or none for everything."`
	West  float64 `query:"west" doc:"More than east for a view across 180°."`
	North float64 `query:"north"`
	East  float64 `query:"east"`
}

// Check refuses a view that is no part of the map.
func (v MapView) Check() error {
	if v.South >= -90 && v.South <= v.North && v.North <= 90 && math.Abs(v.West) <= 180 && math.Abs(v.East) <= 180 {
		return nil
	}
	return action.Invalid("south", "admin:bad_view", "and north must be in order and within ±90, and west and east within ±180")
}

// Outlines are boundaries that have been thinned for drawing.
type Outlines struct {
	Districts []outline.District `json:"districts"`
	Bounds    poi.Bounds         `json:"bounds" doc:"Of all districts, whatever the view; zeros if there are none."`
}

var readOutlines = action.Route("GET /districts/outlines", action.View, "Read districts' boundaries, thinned for a map")

// Outlines returns the districts in a view, in more detail the smaller the view is.
// Their rings are shared, and must not be changed.
func (s *Service) Outlines(ctx context.Context, actor action.Actor, in MapView) (Outlines, error) {
	if err := cmp.Or(readOutlines.Check(actor), in.Check()); err != nil {
		return Outlines{}, err
	}
	atlas, err := s.outlines.current(ctx, s.places)
	if err != nil {
		return Outlines{}, err
	}
	box := orb.Bound{Min: orb.Point{in.West, in.South}, Max: orb.Point{in.East, in.North}}
	if in == (MapView{}) || box.Contains(atlas.Bounds.Min) && box.Contains(atlas.Bounds.Max) {
		return Outlines{atlas.Overview, BoundsOf(atlas.Bounds)}, nil
	}
	return Outlines{atlas.Within(box), BoundsOf(atlas.Bounds)}, nil
}

// Parents say how the boundaries nest.
type Parents struct {
	Parents map[string]string `json:"parents" doc:"By a district's id, that of the smallest one around it."`
}

var readParents = action.Route("GET /districts/parents", action.View, "Read which district lies in which")

func (s *Service) parents(ctx context.Context, actor action.Actor) (Parents, error) {
	if err := readParents.Check(actor); err != nil {
		return Parents{}, err
	}
	atlas, err := s.outlines.current(ctx, s.places)
	if err != nil {
		return Parents{}, err
	}
	return Parents{atlas.Parents()}, nil
}

// setView is a set in a part of the map.
type setView struct {
	action.Ref
	MapView
}

var sketchSet = action.Route("GET /sets/{id}/map", action.View, "Read the points in a view, or their density")

// sketch returns the points in a view, or their density if they are many.
func (s *Service) sketch(ctx context.Context, actor action.Actor, in setView) (poi.Sketch, error) {
	if err := cmp.Or(sketchSet.Check(actor), in.Check()); err != nil {
		return poi.Sketch{}, err
	}
	sketch, err := s.places.Sketch(ctx, in.ID, poi.Bounds(cmp.Or(in.MapView, MapView{-90, -180, 90, 180})))
	return sketch, placeRefusal(err)
}

// BoundsOf returns a box as the API gives it.
func BoundsOf(box orb.Bound) poi.Bounds {
	return poi.Bounds{South: box.Bottom(), West: box.Left(), North: box.Top(), East: box.Right()}
}

// outlineCache keeps the boundaries of one revision.
type outlineCache struct {
	mu       sync.Mutex
	revision int64
	atlas    *outline.Atlas
}

func (c *outlineCache) current(ctx context.Context, places *poi.Store) (*outline.Atlas, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	revision, err := places.DistrictsRevision(ctx)
	if err != nil || c.atlas != nil && revision == c.revision {
		return c.atlas, err
	}
	districts, err := places.Districts(ctx)
	if err != nil {
		return nil, err
	}
	c.revision, c.atlas = revision, outline.NewAtlas(districts)
	return c.atlas, nil
}

// positionQuery is a position in any datum.
type positionQuery struct {
	Lat   float64 `query:"lat"`
	Lng   float64 `query:"lng"`
	Datum string  `query:"datum" doc:"Of lat and lng: wgs84, which is the default, gcj02 or bd09."`
}

// Position is a latitude and a longitude, in degrees.
type Position struct {
	Lat float64 `json:"lat"`
	Lng float64 `json:"lng"`
}

// Positions are one place, as each datum writes it.
type Positions struct {
	WGS84 Position `json:"wgs84"`
	GCJ02 Position `json:"gcj02"`
	BD09  Position `json:"bd09"`
}

var convertPosition = action.Route("GET /position", action.View, "Convert a position to every datum")

func (s *Service) convert(_ context.Context, actor action.Actor, in positionQuery) (Positions, error) {
	datum, err := ReadDatum(in.Datum)
	if err := cmp.Or(convertPosition.Check(actor), checkDegrees("lat", &in.Lat, 90), checkDegrees("lng", &in.Lng, 180), err); err != nil {
		return Positions{}, err
	}
	at := datum.ToWGS84(geo.Point{Lat: in.Lat, Lng: in.Lng})
	return Positions{Position(at), Position(geo.GCJ02.FromWGS84(at)), Position(geo.BD09.FromWGS84(at))}, nil
}
