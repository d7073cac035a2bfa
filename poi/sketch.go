package poi

import (
	"context"

	"github.com/redrain/redrain/poi/internal/chunk"
	"github.com/redrain/redrain/poi/internal/crowd"
)

// What a map can show and still be read.
const (
	maxSketched = 2000
	maxCrowds   = 800
)

// Sketch shows a part of a set: up to 2,000 points, or else up to 800 crowds.
type Sketch struct {
	Count  int64         `json:"count"`
	Bounds Bounds        `json:"bounds"` // of what was counted
	Points []SamplePoint `json:"points"`
	Crowds []Crowd       `json:"crowds"`
}

// Crowd stands in the middle of points that lie close together.
type Crowd struct {
	Lat   float64 `json:"lat"`
	Lng   float64 `json:"lng"`
	Count int64   `json:"count"`
}

// Sketch sums up the points in a view, in one pass and bounded memory. The
// view may span 180°, with its west more than its east.
func (s *Store) Sketch(ctx context.Context, set string, view Bounds) (sketch Sketch, err error) {
	var crowds *crowd.Counter
	err = s.reread(ctx, set, func(version int64) error {
		sketch, crowds = Sketch{Points: []SamplePoint{}, Crowds: []Crowd{}}, crowd.NewCounter(maxCrowds)
		return s.scan(ctx, version, func(r chunk.Record) error {
			if p := r.Point(); view.holds(p.Lat, p.Lng) {
				sketch.add(r)
				crowds.Add(r.Lat, r.Lng)
			}
			return nil
		})
	})
	if err != nil || sketch.Count <= maxSketched {
		return sketch, err
	}
	sketch.Points = []SamplePoint{}
	for _, cell := range crowds.Cells() {
		lat, lng := cell.Middle()
		sketch.Crowds = append(sketch.Crowds, Crowd{chunk.Degrees(lat), chunk.Degrees(lng), cell.Count})
	}
	return sketch, nil
}

func (b Bounds) holds(lat, lng float64) bool {
	if lat < b.South || lat > b.North {
		return false
	}
	if b.West > b.East {
		return lng >= b.West || lng <= b.East
	}
	return lng >= b.West && lng <= b.East
}

func (s *Sketch) add(r chunk.Record) {
	p, b := r.Point(), s.Bounds
	if s.Count++; s.Count == 1 {
		b = Bounds{p.Lat, p.Lng, p.Lat, p.Lng}
	}
	s.Bounds = Bounds{min(b.South, p.Lat), min(b.West, p.Lng), max(b.North, p.Lat), max(b.East, p.Lng)}
	if s.Count <= maxSketched {
		s.Points = append(s.Points, sampleOf(r))
	}
}
