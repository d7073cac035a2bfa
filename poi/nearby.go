package poi

import (
	"math"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/poi/internal/chunk"
	"github.com/redrain/redrain/poi/internal/grid"
	"github.com/redrain/redrain/poi/internal/nearest"
)

const (
	// The first ring answers the usual radii in one pass. Each further ring doubles it.
	leastRingMeters, usualRingMeters = 50, 600
	cellMeters                       = 200
	// antipodeMeters is beyond every point, and so bounds the number of rings.
	antipodeMeters = 20_016_000
)

// Query asks for the task points around a player.
type Query struct {
	Center       geo.Point // in WGS-84
	RadiusMeters float64
	Limit        int
	// Tasks returns the caller's numbers for the tasks that are live on a set's
	// POIs in a district, which is "" for those in none. The set is given by its
	// [Index.SetNumber]. The slice need last only until the next call. A query asks
	// once for each of up to 256 pairs.
	Tasks func(set int, district string) []int32
}

// Hit is a task at a POI. ID and Name are mapped, and live as long as the lease.
type Hit struct {
	Task           int32
	ID, Name       []byte
	Point          geo.Point
	DistanceMeters float64
}

// Searcher is the scratch memory of [Searcher.Nearby], for one goroutine at a
// time. The zero value is ready, and one that is used again allocates nothing.
type Searcher struct {
	origin      geo.Origin
	innerMeters float64 // earlier rings have dealt with everything this near
	meters      [64]float64
	best        nearest.Ranking
	tasks       nearest.Memo
	hits        []Hit
	touched     byte // keeps the compiler from dropping the loads
}

// Nearby returns the live task points for which [geo.Distance] from the centre is
// at most the radius, nearest first and cut at the limit. Ties go by set, POI id
// and task. A centre that is not on Earth, or a radius that is negative or NaN,
// finds nothing. The slice is valid until the next call.
func (s *Searcher) Nearby(ix *Index, q Query) []Hit {
	if q.Limit <= 0 || !(q.RadiusMeters >= 0) || q.Center.Check() != nil {
		return nil
	}
	s.origin, s.innerMeters = geo.NewOrigin(q.Center), -1
	s.best.Reset(q.Limit)
	s.tasks.Reset()
	radius, middleRow := min(q.RadiusMeters, antipodeMeters), geo.RowAt(chunk.Units(q.Center.Lat)).Number
	for ring := s.firstRing(ix, middleRow, radius, q.Limit); s.innerMeters < radius && !s.best.Full(); ring *= 2 {
		s.best.Widen(min(ring, radius))
		s.searchRing(ix, middleRow, q.Tasks)
		s.innerMeters = min(ring, radius)
	}
	return s.readHits(ix)
}

// firstRing is narrower where the player's own row is crowded, so that few
// points are ranked only to be pushed out. It bears on speed alone.
func (s *Searcher) firstRing(ix *Index, middleRow int, radiusMeters float64, limit int) float64 {
	window, neighbours := s.origin.Window(min(radiusMeters, usualRingMeters)), 0
	for number := window.FirstRow; number <= window.LastRow; number++ {
		row := geo.NewRow(number)
		span, _ := window.Spans(row)
		for i := range ix.layers {
			s.touched += ix.layers[i].grid.Touch(row, span)
		}
	}
	row := geo.NewRow(middleRow)
	span, _ := window.Spans(row)
	for i := range ix.layers {
		neighbours += ix.layers[i].grid.Run(row, span).Len()
	}
	// A circle with half as many points again as the limit seldom needs a second.
	squareMetersPerPoint := float64(span.Last-span.First+1) * cellMeters * cellMeters / float64(neighbours+1)
	return min(max(math.Sqrt(1.5*float64(limit)*squareMetersPerPoint/math.Pi), leastRingMeters), usualRingMeters)
}

// searchRing reads rows from the middle outwards. Once the limit is reached,
// the window shrinks to the farthest hit, so a crowd costs little more than a village.
func (s *Searcher) searchRing(ix *Index, middleRow int, tasks func(set int, district string) []int32) {
	window := s.origin.Window(s.best.ReachMeters())
	for step := 0; middleRow+step <= window.LastRow || middleRow-step-1 >= window.FirstRow; step++ {
		for _, number := range [2]int{middleRow + step, middleRow - step - 1} {
			if number < window.FirstRow || number > window.LastRow {
				continue
			}
			s.searchRow(ix, window, geo.NewRow(number), tasks)
			if s.best.Full() {
				window = s.origin.Window(s.best.ReachMeters())
			}
		}
	}
}

func (s *Searcher) searchRow(ix *Index, window geo.Window, row geo.Row, tasks func(set int, district string) []int32) {
	span, beyond180 := window.Spans(row)
	for i := range ix.layers {
		layer := &ix.layers[i]
		s.searchRun(ix, layer, layer.grid.Run(row, span), tasks)
		if beyond180.First <= beyond180.Last {
			s.searchRun(ix, layer, layer.grid.Run(row, beyond180), tasks)
		}
	}
}

// searchRun measures a batch before it judges any of it, so that the processor
// works on many square roots at once instead of guessing at each one's outcome.
func (s *Searcher) searchRun(ix *Index, layer *gridLayer, run grid.Run, tasks func(set int, district string) []int32) {
	for first := 0; first < run.Len(); first += len(s.meters) {
		batch := s.meters[:min(len(s.meters), run.Len()-first)]
		for i := range batch {
			lat, lng := run.Position(first + i)
			batch[i] = s.origin.Distance(geo.Point{Lat: chunk.Degrees(lat), Lng: chunk.Degrees(lng)})
		}
		for i, meters := range batch {
			if meters > s.best.ReachMeters() || meters <= s.innerMeters {
				continue
			}
			if member, district, offset := run.Reference(first + i); layer.sets[member] != replacedSet {
				s.offer(ix, nearest.Candidate{Meters: meters, Set: layer.sets[member], Offset: offset}, district, tasks)
			}
		}
	}
}

// offer ranks a POI once for each task that is live on it.
func (s *Searcher) offer(ix *Index, c nearest.Candidate, district uint32, tasks func(set int, district string) []int32) {
	live, known := s.tasks.Get(c.Set, district)
	if !known {
		live = tasks(int(c.Set), ix.sets[c.Set].districts[district])
		s.tasks.Put(c.Set, district, live)
	}
	for _, c.Task = range live {
		s.best.Offer(c)
	}
}

// readHits goes to the tables only for the points that made the cut.
func (s *Searcher) readHits(ix *Index) []Hit {
	for _, c := range s.best.Sorted() {
		s.touched += ix.sets[c.Set].records.Touch(c.Offset)
	}
	s.hits = s.hits[:0]
	for _, c := range s.best.Sorted() {
		id, row := ix.sets[c.Set].records.At(c.Offset)
		s.hits = append(s.hits, Hit{Task: c.Task, ID: id, Name: row.Name, Point: row.Point(), DistanceMeters: c.Meters})
	}
	return s.hits
}
