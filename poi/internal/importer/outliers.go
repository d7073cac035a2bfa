package importer

import (
	"cmp"
	"math"
	"slices"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/poi/internal/phrase"
)

const (
	degreeRows, degreeColumns = 181, 361 // of whole degrees
	// leastGroup places within reach of each other are no outliers.
	leastGroup                     = 4
	minReachMeters, maxReachMeters = 300e3, 1500e3
	// A file in which more than one place in isolatedShare is isolated spans the world, and has no outliers.
	isolatedShare = 20
	maxOutliers   = 1000
)

// rowPoint is a point and the line that gave it.
type rowPoint struct {
	point geo.Point
	line  int64
}

// outlier is a place far from all others.
type outlier struct {
	rowPoint
	repeats      int64   // further rows at the very same place
	meters       float64 // to the others, roughly
	looksSwapped bool    // it would lie among them with its axes swapped
}

func (o outlier) warning(where message.Message) message.Message {
	if o.repeats > 0 {
		where = message.New("places:and_more_rows", "%s and %s", where, phrase.Count(o.repeats, "more row"))
	}
	advice := message.New("places:outlier_check", "check that it is no placeholder or slip")
	if o.looksSwapped {
		advice = message.New("places:outlier_swapped", "its latitude and longitude look swapped")
	}
	return message.New("places:outlier", "%s: (%.7g, %.7g) is an outlier, about %.0f km from the other points, and was kept; %s",
		where, o.point.Lat, o.point.Lng, o.meters/1000, advice)
}

type degreeCell struct {
	places  int64
	first   [leastGroup - 1]rowPoint
	repeats int64 // of the first place
}

// spread counts a file's places by whole degrees, in memory that does not grow with their
// number, to find the few that lie far from all others. The zero value is empty.
type spread struct {
	southWest, northEast geo.Point

	index  [degreeRows * degreeColumns]int32 // into cells, from 1
	cells  []degreeCell
	places int64
}

// add notes a point that is in range.
func (s *spread) add(p geo.Point, line int64) {
	if s.places == 0 {
		s.southWest, s.northEast = p, p
	}
	s.southWest = geo.Point{Lat: min(s.southWest.Lat, p.Lat), Lng: min(s.southWest.Lng, p.Lng)}
	s.northEast = geo.Point{Lat: max(s.northEast.Lat, p.Lat), Lng: max(s.northEast.Lng, p.Lng)}
	at := &s.index[int(p.Lat+90)*degreeColumns+int(p.Lng+180)]
	if *at == 0 {
		s.cells = append(s.cells, degreeCell{})
		*at = int32(len(s.cells))
	}
	c := &s.cells[*at-1]
	if c.places > 0 && c.first[0].point == p {
		c.repeats++
		return
	}
	if c.places < leastGroup-1 {
		c.first[c.places] = rowPoint{p, line}
	}
	c.places++
	s.places++
}

// outliers returns them in the order of their lines.
func (s *spread) outliers() (outliers []outlier) {
	if s.places < leastGroup {
		return nil
	}
	reachMeters, group := s.reachMeters(), min(leastGroup, s.places/2)
cells:
	for _, c := range s.cells {
		if c.places >= group || s.hasWithin(c.first[0].point, reachMeters, group) {
			continue
		}
		if int64(len(outliers))+c.places > max(1, s.places/isolatedShare) {
			return nil
		}
		for i, place := range c.first[:c.places] {
			o := outlier{rowPoint: place, meters: s.metersToOthers(place.point, reachMeters)}
			swapped := geo.Point{Lat: place.point.Lng, Lng: place.point.Lat}
			o.looksSwapped = swapped.Check() == nil && s.hasWithin(swapped, reachMeters, group)
			if i == 0 {
				o.repeats = c.repeats
			}
			if outliers = append(outliers, o); len(outliers) == maxOutliers {
				break cells
			}
		}
	}
	slices.SortFunc(outliers, func(a, b outlier) int { return cmp.Compare(a.line, b.line) })
	return outliers
}

// reachMeters grows with how far three quarters of the places lie from the busiest cell.
func (s *spread) reachMeters() float64 {
	busiest := slices.MaxFunc(s.cells, func(a, b degreeCell) int { return cmp.Compare(a.places, b.places) })
	if s.hasWithin(busiest.first[0].point, minReachMeters/3, s.places*3/4) {
		return minReachMeters
	}
	return maxReachMeters
}

// hasWithin reports whether that many places lie within reach of p.
func (s *spread) hasWithin(p geo.Point, reachMeters float64, places int64) bool {
	from := geo.NewOrigin(p)
	for i := 0; i < len(s.cells) && places > 0; i++ {
		if c := &s.cells[i]; math.Abs(c.first[0].point.Lat-p.Lat) < 15 && from.Distance(c.first[0].point) <= reachMeters {
			places -= c.places
		}
	}
	return places <= 0
}

func (s *spread) metersToOthers(p geo.Point, beyondMeters float64) float64 {
	nearest := math.Pi * 6.4e6
	for i := range s.cells {
		if meters := geo.Distance(p, s.cells[i].first[0].point); meters > beyondMeters {
			nearest = min(nearest, meters)
		}
	}
	return nearest
}
