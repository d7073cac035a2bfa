// Package spread watches where a file's points lie, in memory that does not
// grow with their number, and finds the few that lie far from all others.
package spread

import (
	"cmp"
	"math"
	"slices"

	"github.com/redrain/redrain/geo"
)

const (
	rows, columns = 181, 361 // of whole degrees
	// crowd is how many places within reach of each other are no outliers.
	crowd                          = 4
	minReachMeters, maxReachMeters = 300e3, 1500e3
	// A file in which more than one place in lonelyShare is lonely spans the world.
	lonelyShare = 20
)

// Place is a point and the line that gave it.
type Place struct {
	Point geo.Point
	Line  int64
}

// Outlier is a place far from all others.
type Outlier struct {
	Place
	Repeats      int64   // further rows at the very same place
	Meters       float64 // to the others, roughly
	LooksSwapped bool    // it would lie among them with its axes swapped
}

type cell struct {
	places  int64
	first   [crowd - 1]Place
	repeats int64 // of the first place
}

// Map counts places by whole degrees. The zero value is empty.
type Map struct {
	SouthWest, NorthEast geo.Point

	index  [rows * columns]int32 // into cells, from 1
	cells  []cell
	places int64
}

// Add notes a point that is in range.
func (m *Map) Add(p geo.Point, line int64) {
	if m.places == 0 {
		m.SouthWest, m.NorthEast = p, p
	}
	m.SouthWest = geo.Point{Lat: min(m.SouthWest.Lat, p.Lat), Lng: min(m.SouthWest.Lng, p.Lng)}
	m.NorthEast = geo.Point{Lat: max(m.NorthEast.Lat, p.Lat), Lng: max(m.NorthEast.Lng, p.Lng)}
	at := &m.index[int(p.Lat+90)*columns+int(p.Lng+180)]
	if *at == 0 {
		m.cells = append(m.cells, cell{})
		*at = int32(len(m.cells))
	}
	c := &m.cells[*at-1]
	if c.places > 0 && c.first[0].Point == p {
		c.repeats++
		return
	}
	if c.places < crowd-1 {
		c.first[c.places] = Place{p, line}
	}
	c.places++
	m.places++
}

// Outliers returns them by line, and none for a file that is scattered anyway.
func (m *Map) Outliers() (outliers []Outlier) {
	if m.places < crowd {
		return nil
	}
	reachMeters, company := m.reachMeters(), min(crowd, m.places/2)
	for _, c := range m.cells {
		if c.places >= company || m.hasCompany(c.first[0].Point, reachMeters, company) {
			continue
		}
		if int64(len(outliers))+c.places > max(1, m.places/lonelyShare) {
			return nil
		}
		for i, place := range c.first[:c.places] {
			o := Outlier{Place: place, Meters: m.metersToOthers(place.Point, reachMeters)}
			swapped := geo.Point{Lat: place.Point.Lng, Lng: place.Point.Lat}
			o.LooksSwapped = swapped.Check() == nil && m.hasCompany(swapped, reachMeters, company)
			if i == 0 {
				o.Repeats = c.repeats
			}
			if outliers = append(outliers, o); len(outliers) == maxOutliers {
				return outliers
			}
		}
	}
	slices.SortFunc(outliers, func(a, b Outlier) int { return cmp.Compare(a.Line, b.Line) })
	return outliers
}

const maxOutliers = 1000

// reachMeters grows with how far three quarters of the places lie from the busiest cell.
func (m *Map) reachMeters() float64 {
	busiest := slices.MaxFunc(m.cells, func(a, b cell) int { return cmp.Compare(a.places, b.places) })
	if m.hasCompany(busiest.first[0].Point, minReachMeters/3, m.places*3/4) {
		return minReachMeters
	}
	return maxReachMeters
}

func (m *Map) hasCompany(p geo.Point, reachMeters float64, places int64) bool {
	from := geo.NewOrigin(p)
	for i := 0; i < len(m.cells) && places > 0; i++ {
		if c := &m.cells[i]; math.Abs(c.first[0].Point.Lat-p.Lat) < 15 && from.Distance(c.first[0].Point) <= reachMeters {
			places -= c.places
		}
	}
	return places <= 0
}

func (m *Map) metersToOthers(p geo.Point, beyondMeters float64) float64 {
	nearest := math.Pi * 6.4e6
	for i := range m.cells {
		if meters := geo.Distance(p, m.cells[i].first[0].Point); meters > beyondMeters {
			nearest = min(nearest, meters)
		}
	}
	return nearest
}
