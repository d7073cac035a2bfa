// Package crowd counts points in square cells, which grow so that there are
// never more of them than was asked for.
package crowd

import (
	"cmp"
	"maps"
	"slices"
)

// Cell sums up its points, in their own units.
type Cell struct {
	Count          int64
	latSum, lngSum int64
}

// Middle returns the mean of the points.
func (c *Cell) Middle() (lat, lng int32) {
	return int32(c.latSum / c.Count), int32(c.lngSum / c.Count)
}

type key struct{ row, column int32 }

// Counter is for one goroutine.
type Counter struct {
	maxCells int
	shift    int
	cells    map[key]*Cell
}

// NewCounter returns a counter of at most maxCells, or of four if that is more.
func NewCounter(maxCells int) *Counter {
	return &Counter{maxCells: max(maxCells, 4), cells: map[key]*Cell{}}
}

// Add counts a point.
func (c *Counter) Add(lat, lng int32) {
	c.merge(key{lat >> c.shift, lng >> c.shift}, Cell{1, int64(lat), int64(lng)})
	for len(c.cells) > c.maxCells {
		c.coarsen()
	}
}

func (c *Counter) merge(at key, more Cell) {
	cell := c.cells[at]
	if cell == nil {
		cell = &Cell{}
		c.cells[at] = cell
	}
	cell.Count += more.Count
	cell.latSum += more.latSum
	cell.lngSum += more.lngSum
}

func (c *Counter) coarsen() {
	fine := c.cells
	c.shift, c.cells = c.shift+1, make(map[key]*Cell, len(fine))
	for at, cell := range fine {
		c.merge(key{at.row >> 1, at.column >> 1}, *cell)
	}
}

// Cells returns the fullest last.
func (c *Counter) Cells() []*Cell {
	return slices.SortedFunc(maps.Values(c.cells), func(a, b *Cell) int {
		return cmp.Or(cmp.Compare(a.Count, b.Count), cmp.Compare(a.latSum, b.latSum), cmp.Compare(a.lngSum, b.lngSum))
	})
}
