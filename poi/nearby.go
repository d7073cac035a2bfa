package poi

import (
	"math"
	"math/bits"
	"slices"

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
	// shortRun is how many entries are quicker to measure than to look up in a summary,
	// and thinCell how many are quicker to measure than to queue their cell.
	shortRun, thinCell = 256, 32
)

// Query asks for the task points around a player.
type Query struct {
	Center       geo.Point // in WGS-84
	RadiusMeters float64
	Limit        int
	// Tasks returns the caller's numbers for the tasks that are live on a set's
	// POIs whose smallest district is the one given, which is "" for those in none.
	// The set is given by its [Index.SetNumber]. The slice need last only until the
	// next call. A query asks once for each of up to 65,536 pairs of set and chain.
	Tasks func(set int, district string) []int32
	// TasksIn, if set, is asked instead of Tasks, and is told all of the POIs' districts.
	TasksIn func(set int, districts geo.DistrictChain) []int32
	// LiveSets, unless nil, says by number which sets may have a live task.
	// All others are passed over, also those beyond its end.
	LiveSets []bool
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
	index       *Index
	origin      geo.Origin
	innerMeters float64 // earlier rings have dealt with everything this near
	metIdle     bool    // a point without a live task has been met
	meters      [64]float64
	best        nearest.Ranking
	cells       nearest.Cells
	present     []presence
	liveMembers [][]uint16 // by layer, sorted; empty until they are needed
	tasks       nearest.Memo
	hits        []Hit
	touched     byte // keeps the compiler from dropping the loads
}

// presence is a live group in a strip, with a bit for each of its cells.
type presence struct {
	group grid.Group
	cells uint64
}

// Nearby returns the live task points for which [geo.Distance] from the centre is
// at most the radius, nearest first and cut at the limit. Ties go by set, POI id
// and task. A centre that is not on Earth, or a radius that is negative or NaN,
// finds nothing. The slice is valid until the next call.
func (s *Searcher) Nearby(ix *Index, q Query) []Hit {
	if q.Limit <= 0 || !(q.RadiusMeters >= 0) || q.Center.Check() != nil || q.LiveSets != nil && len(q.LiveSets) == 0 {
		return nil
	}
	s.index, s.origin, s.innerMeters, s.metIdle = ix, geo.NewOrigin(q.Center), -1, false
	s.best.Reset(q.Limit)
	s.tasks.Reset()
	s.liveMembers = s.liveMembers[:0]
	radius, middleRow := min(q.RadiusMeters, antipodeMeters), geo.RowAt(chunk.Units(q.Center.Lat)).Number
	for ring := s.firstRing(ix, middleRow, radius, q.Limit); s.innerMeters < radius && !s.best.Full(); ring *= 2 {
		s.best.Widen(min(ring, radius))
		s.searchRing(&q, middleRow)
		s.innerMeters = min(ring, radius)
	}
	s.index = nil // an idle searcher must not keep a generation's heap alive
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

// searchRing reads rows from the middle outwards, and then the cells that it
// has queued in crowded ones, nearest first. Once the limit is reached, the
// reach shrinks to the farthest hit, so a crowd costs little more than a village.
func (s *Searcher) searchRing(q *Query, middleRow int) {
	s.cells.Reset()
	window := s.origin.Window(s.best.ReachMeters())
	for step := 0; middleRow+step <= window.LastRow || middleRow-step-1 >= window.FirstRow; step++ {
		for _, number := range [2]int{middleRow + step, middleRow - step - 1} {
			if number < window.FirstRow || number > window.LastRow {
				continue
			}
			s.searchRow(q, window, geo.NewRow(number))
			if s.best.Full() {
				window = s.origin.Window(s.best.ReachMeters())
			}
		}
	}
	for {
		cell, ok := s.cells.TakeNearest(s.best.ReachMeters())
		if !ok {
			return
		}
		layer := &s.index.layers[cell.Layer]
		s.searchRun(q, layer, layer.grid.GroupRun(cell.Row, cell.Column, cell.Group))
	}
}

func (s *Searcher) searchRow(q *Query, window geo.Window, row geo.Row) {
	span, beyond180 := window.Spans(row)
	for layer := range s.index.layers {
		s.searchSpan(q, layer, row, span)
		if beyond180.First <= beyond180.Last {
			s.searchSpan(q, layer, row, beyond180)
		}
	}
}

// searchSpan measures a short run outright, which is all that most searches do.
// Past the first ring, that pays only while every point has been live.
func (s *Searcher) searchSpan(q *Query, layerNumber int, row geo.Row, span geo.Span) {
	layer := &s.index.layers[layerNumber]
	if s.innerMeters < 0 || !s.metIdle {
		// Among very many sets, a summary is longer than the run that it would spare.
		if run := layer.grid.Run(row, span); run.Len() <= shortRun || run.Len() <= 4*layer.grid.Summary(row, span.First/grid.StripCells).Len() {
			s.searchRun(q, layer, run)
			return
		}
	}
	for strip := span.First / grid.StripCells; strip <= span.Last/grid.StripCells; strip++ {
		west := strip * grid.StripCells
		s.searchStrip(q, layerNumber, row, geo.Span{First: max(span.First, west), Last: min(span.Last, west+grid.StripCells-1)})
	}
}

// searchStrip takes a span within one strip. It asks the summary first, so that
// points that are not live cost nothing, however many they are.
func (s *Searcher) searchStrip(q *Query, layerNumber int, row geo.Row, span geo.Span) {
	layer, west := &s.index.layers[layerNumber], span.First/grid.StripCells*grid.StripCells
	summary := layer.grid.Summary(row, west/grid.StripCells)
	toQueue := s.findPresent(q, layerNumber, summary, uint64(2)<<(span.Last-west)-uint64(1)<<(span.First-west))
	if summary.Len() > 0 && toQueue == 0 {
		return
	}
	if summary.Len() == 0 || summary.FullestCell()*(span.Last-span.First+1) <= thinCell*toQueue {
		s.searchRun(q, layer, layer.grid.Run(row, span))
		return
	}
	for _, live := range s.present {
		for cells := live.cells; cells != 0; cells &= cells - 1 {
			column := west + bits.TrailingZeros64(cells)
			if least := s.origin.LeastDistance(row, column); least <= s.best.ReachMeters() {
				s.cells.Add(nearest.Cell{LeastMeters: least, Row: row, Column: column, Group: live.group, Layer: layerNumber})
			}
		}
	}
}

// findPresent fills present with the live groups in some cells of a strip, and counts their cells.
func (s *Searcher) findPresent(q *Query, layerNumber int, summary grid.Summary, wanted uint64) (count int) {
	layer := &s.index.layers[layerNumber]
	s.present = s.present[:0]
	for i := 0; i < summary.Len(); i++ {
		switch group, cells := summary.At(i); {
		case !q.mayBeLive(layer, group): // leap to the next set that may be, past thousands if need be
			members := s.liveMembersOf(q, layerNumber)
			next, _ := slices.BinarySearch(members, group.Member())
			if s.metIdle = true; next == len(members) {
				return count
			}
			i = summary.Seek(i+1, members[next]) - 1
		case cells&wanted != 0 && len(s.tasksOn(q, layer, group)) > 0:
			s.present, count = append(s.present, presence{group, cells & wanted}), count+bits.OnesCount64(cells&wanted)
		}
	}
	return count
}

func (s *Searcher) liveMembersOf(q *Query, layerNumber int) []uint16 {
	if len(s.liveMembers) == 0 {
		s.liveMembers = slices.Grow(s.liveMembers, len(s.index.layers))[:len(s.index.layers)]
		for l := range s.index.layers {
			s.liveMembers[l] = s.liveMembers[l][:0]
			for member, set := range s.index.layers[l].sets {
				if q.setMayBeLive(set) {
					s.liveMembers[l] = append(s.liveMembers[l], uint16(member))
				}
			}
		}
	}
	return s.liveMembers[layerNumber]
}

// searchRun measures a batch before it judges any of it, so that the processor
// works on many square roots at once instead of guessing at each one's outcome.
// A batch starts only at an entry that may be live.
func (s *Searcher) searchRun(q *Query, layer *gridLayer, run grid.Run) {
	group, tasks := grid.NoGroup, []int32(nil)
	for first, end := 0, run.Len(); first < end; {
		if !q.mayBeLive(layer, run.Group(first)) {
			first, s.metIdle = first+1, true
			continue
		}
		batch := s.meters[:min(len(s.meters), end-first)]
		for i := range batch {
			lat, lng := run.Position(first + i)
			batch[i] = s.origin.Distance(geo.Point{Lat: chunk.Degrees(lat), Lng: chunk.Degrees(lng)})
		}
		for i, meters := range batch {
			if meters > s.best.ReachMeters() || meters <= s.innerMeters {
				continue
			}
			if next := run.Group(first + i); next != group { // neighbours are mostly of one group
				group, tasks = next, s.tasksOn(q, layer, next)
			}
			candidate := nearest.Candidate{Meters: meters, Set: layer.sets[group.Member()], Offset: run.Offset(first + i)}
			for _, candidate.Task = range tasks {
				s.best.Offer(candidate)
			}
		}
		first += len(batch)
	}
}

// mayBeLive looks at the group's set alone, which takes no call.
func (q *Query) mayBeLive(layer *gridLayer, group grid.Group) bool {
	return q.setMayBeLive(layer.sets[group.Member()])
}

func (q *Query) setMayBeLive(set int32) bool {
	return set != replacedSet && (q.LiveSets == nil || int(set) < len(q.LiveSets) && q.LiveSets[set])
}

func (s *Searcher) tasksOn(q *Query, layer *gridLayer, group grid.Group) []int32 {
	if !q.mayBeLive(layer, group) {
		s.metIdle = true
		return nil
	}
	set := layer.sets[group.Member()]
	tasks, known := s.tasks.Get(set, group.Chain())
	if known {
		return tasks
	}
	if districts := s.index.sets[set].chains[group.Chain()]; q.TasksIn != nil {
		tasks = q.TasksIn(int(set), districts)
	} else {
		tasks = q.Tasks(int(set), districts.Smallest())
	}
	s.tasks.Put(set, group.Chain(), tasks)
	s.metIdle = s.metIdle || len(tasks) == 0
	return tasks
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
