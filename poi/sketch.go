package poi

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/poi/internal/chunk"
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

// Crowd is a cluster of points, at their mean position.
type Crowd struct {
	Lat   float64 `json:"lat"`
	Lng   float64 `json:"lng"`
	Count int64   `json:"count"`
}

// Sketch sums up the points in a view, in one pass and bounded memory. The
// view may span 180°, with its west more than its east.
func (s *Store) Sketch(ctx context.Context, set string, view Bounds) (sketch Sketch, err error) {
	var crowds crowdCounter
	err = s.stored.Read(ctx, set, func(version int64) error {
		sketch, crowds = Sketch{Points: []SamplePoint{}, Crowds: []Crowd{}}, crowdCounter{cells: map[[2]int32]*crowdSum{}}
		return s.stored.Scan(ctx, version, func(r chunk.Record) error {
			if p := r.Point(); inView(view, p) {
				sketch.add(r)
				crowds.add(r.Lat, r.Lng)
			}
			return nil
		})
	})
	if err != nil || sketch.Count <= maxSketched {
		return sketch, err
	}
	sketch.Points, sketch.Crowds = []SamplePoint{}, crowds.list()
	return sketch, nil
}

func inView(view Bounds, p geo.Point) bool {
	if p.Lat < view.South || p.Lat > view.North {
		return false
	}
	if view.West > view.East {
		return p.Lng >= view.West || p.Lng <= view.East
	}
	return p.Lng >= view.West && p.Lng <= view.East
}

func (s *Sketch) add(r chunk.Record) {
	p, b := r.Point(), s.Bounds
	if s.Count++; s.Count == 1 {
		b = Bounds{South: p.Lat, West: p.Lng, North: p.Lat, East: p.Lng}
	}
	s.Bounds = Bounds{South: min(b.South, p.Lat), West: min(b.West, p.Lng), North: max(b.North, p.Lat), East: max(b.East, p.Lng)}
	if s.Count <= maxSketched {
		s.Points = append(s.Points, sampleOf(r))
	}
}

// crowdCounter counts points in square cells, which double in size whenever there are more than maxCrowds.
type crowdCounter struct {
	shift int
	cells map[[2]int32]*crowdSum // by row and column
}

// crowdSum adds up coordinates in the units of package chunk.
type crowdSum struct{ count, lat, lng int64 }

func (c *crowdCounter) add(lat, lng int32) {
	c.addTo([2]int32{lat >> c.shift, lng >> c.shift}, crowdSum{1, int64(lat), int64(lng)})
	for len(c.cells) > maxCrowds {
		fine := c.cells
		c.shift, c.cells = c.shift+1, make(map[[2]int32]*crowdSum, len(fine))
		for at, sum := range fine {
			c.addTo([2]int32{at[0] >> 1, at[1] >> 1}, *sum)
		}
	}
}

func (c *crowdCounter) addTo(cell [2]int32, more crowdSum) {
	sum := c.cells[cell]
	if sum == nil {
		sum = &crowdSum{}
		c.cells[cell] = sum
	}
	*sum = crowdSum{sum.count + more.count, sum.lat + more.lat, sum.lng + more.lng}
}

// list returns the largest crowd last.
func (c *crowdCounter) list() (crowds []Crowd) {
	for _, sum := range slices.SortedFunc(maps.Values(c.cells), func(a, b *crowdSum) int {
		return cmp.Or(cmp.Compare(a.count, b.count), cmp.Compare(a.lat, b.lat), cmp.Compare(a.lng, b.lng))
	}) {
		crowds = append(crowds, Crowd{chunk.Degrees(int32(sum.lat / sum.count)), chunk.Degrees(int32(sum.lng / sum.count)), sum.count})
	}
	return crowds
}
