package geo

import (
	"cmp"
	"math"
	"slices"

	"github.com/paulmach/orb"

	"github.com/redrain/redrain/geo/internal/shape"
)

// District is a named boundary in WGS-84.
type District struct {
	ID, Name string
	Shape    orb.MultiPolygon
}

// Districts finds the districts that hold a point.
//
// It takes boundaries as they are. Rings may run either way, be left open and
// cross themselves: a point is in a polygon when an odd number of its edges
// lie east of it. So a point on a border that two districts share is in
// exactly one. An edge takes the short way round the Earth, across 180° if
// need be, and a ring that circles the Earth holds the nearer pole.
type Districts struct {
	tree  *shape.Tree
	owner []int // the district of each of the tree's shapes
}

// NewDistricts indexes boundaries. It keeps no reference to them.
func NewDistricts(districts []District) *Districts {
	type part struct {
		shape *shape.Shape
		owner int
	}
	var parts []part
	areas := make([]float64, len(districts))
	for i, district := range districts {
		for _, polygon := range district.Shape {
			s := shape.New(polygon)
			areas[i] += s.Area()
			parts = append(parts, part{s, i})
		}
	}
	// Ids settle ties, so that the order of the districts makes no difference.
	slices.SortStableFunc(parts, func(a, b part) int {
		return cmp.Or(cmp.Compare(areas[a.owner], areas[b.owner]), cmp.Compare(districts[a.owner].ID, districts[b.owner].ID))
	})
	shapes, owner := make([]*shape.Shape, len(parts)), make([]int, len(parts))
	for i, p := range parts {
		shapes[i], owner[i] = p.shape, p.owner
	}
	return &Districts{tree: shape.NewTree(shapes), owner: owner}
}

// Locate returns the smallest district that holds p, as an index into the
// slice that [NewDistricts] was given.
func (d *Districts) Locate(p Point) (index int, ok bool) {
	for shape := range d.tree.Holding(onMap(p)) {
		return d.owner[shape], true
	}
	return 0, false
}

// LocateAll appends the index of every district that holds p, smallest first.
func (d *Districts) LocateAll(indexes []int, p Point) []int {
	last := -1
	for shape := range d.tree.Holding(onMap(p)) {
		if owner := d.owner[shape]; owner != last { // the polygons of one district may overlap
			indexes, last = append(indexes, owner), owner
		}
	}
	return indexes
}

// onMap moves a point off the two edges beyond which nothing lies, since
// shapes hold only their western and southern edges.
func onMap(p Point) (x, y float64) {
	if p.Lng == 180 {
		p.Lng = -180
	}
	if p.Lat == 90 {
		p.Lat = math.Nextafter(90, 0)
	}
	return p.Lng, p.Lat
}
