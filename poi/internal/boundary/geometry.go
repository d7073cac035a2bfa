package boundary

import (
	"bytes"
	"math"
	"strings"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"

	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/poi/internal/geojson"
	"github.com/redrain/redrain/poi/internal/phrase"
)

const (
	// overshootDegrees forgives the 180.00000000000006 that reprojection leaves.
	overshootDegrees = 1e-6
	// hairDegrees is the step in which vertices are stored, about 1 cm.
	hairDegrees = 1e-7
)

// outline gathers the areas of a geometry. Points and lines have none.
type outline struct {
	latitudeFirst bool
	shape         orb.MultiPolygon
	flat          bool // a polygon was left out, since it has no area
}

func (o *outline) add(geometry geojson.Value) error {
	if geometry.IsNull() {
		return nil
	}
	switch kind := geometry.Get("type").Text(); strings.ToLower(string(kind)) {
	case "polygon", "multipolygon":
		if geometry.Get("encodeOffsets") != nil {
			return message.New("places:echarts", "its coordinates are compressed for ECharts; download the plain GeoJSON of this map, for example from DataV")
		}
		return o.addCoordinates(geometry.Get("coordinates"))
	case "geometrycollection":
		for part := range geometry.Get("geometries").Items() {
			if err := o.add(part); err != nil {
				return err
			}
		}
	case "point", "multipoint", "linestring", "multilinestring":
	default:
		return message.New("places:bad_geometry", "its geometry %s has no type of GeoJSON; write a Polygon or a MultiPolygon", table.Quote(geometry))
	}
	return nil
}

// addCoordinates goes by the depth of the brackets, since publishers confuse Polygon and MultiPolygon.
func (o *outline) addCoordinates(coordinates geojson.Value) error {
	switch depth := depthOf(coordinates); {
	case coordinates.IsNull() || coordinates.IsArray() && len(bytes.Trim(coordinates, "[], \t\r\n")) == 0:
		return nil
	case depth == 3:
		return o.addPolygon(coordinates)
	case depth != 4:
		return message.New("places:bad_nesting", "its coordinates are not nested like those of a Polygon or a MultiPolygon; check the brackets")
	}
	for polygon := range coordinates.Items() {
		if err := o.addCoordinates(polygon); err != nil {
			return err
		}
	}
	return nil
}

// depthOf counts the arrays around the first number.
func depthOf(coordinates geojson.Value) int {
	start := coordinates[:len(coordinates)-len(bytes.TrimLeft(coordinates, "[], \t\r\n"))]
	return bytes.Count(start, []byte("[")) - bytes.Count(start, []byte("]"))
}

// addPolygon leaves out rings that hold nothing, and their holes.
func (o *outline) addPolygon(rings geojson.Value) error {
	var polygon orb.Polygon
	for vertices := range rings.Items() {
		ring, err := o.ring(vertices)
		if err != nil {
			return err
		}
		if hasArea(ring) {
			polygon = append(polygon, ring)
		} else if len(polygon) == 0 {
			o.flat = true
			return nil
		}
	}
	if len(polygon) > 1 && math.Abs(planar.Area(polygon)) < hairDegrees*hairDegrees { // its holes fill it
		o.flat = true
		return nil
	}
	o.shape = append(o.shape, polygon)
	return nil
}

// hasArea is false for a ring that goes back the way it came. Its signed area alone cannot tell,
// since the halves of a figure of eight cancel out; their moments do not.
func hasArea(ring orb.Ring) bool {
	var area, momentX, momentY, length, turns float64
	for i, to := range ring {
		from := ring[(i+len(ring)-1)%len(ring)]
		x0, y0, x1, y1 := from[0]-ring[0][0], from[1]-ring[0][1], to[0]-ring[0][0], to[1]-ring[0][1]
		triangle := (x0*y1 - x1*y0) / 2
		area, momentX, momentY = area+triangle, momentX+triangle*(x0+x1)/3, momentY+triangle*(y0+y1)/3
		length += math.Hypot(x1-x0, y1-y0)
		if math.Abs(x1-x0) > 180 {
			turns += math.Copysign(1, x1-x0)
		}
	}
	circlesPole, hair := turns != 0, length*hairDegrees/2
	return circlesPole || math.Abs(area) > hair || math.Hypot(momentX, momentY) > hair*length
}

func (o *outline) ring(vertices geojson.Value) (ring orb.Ring, err error) {
	if !vertices.IsArray() {
		return nil, message.New("places:not_a_ring", "%s is not a ring; write a list of positions", table.Quote(vertices))
	}
	for position := range vertices.Items() {
		vertex, err := o.vertex(position)
		if err != nil {
			return nil, message.Errorf("places:bad_cell", "%s %w", table.Quote(bytes.Join(bytes.Fields(position), nil)), err)
		}
		ring = append(ring, vertex)
	}
	return ring, nil
}

// vertex ignores a height, and brings longitudes that run on past 180° back.
func (o *outline) vertex(position geojson.Value) (orb.Point, error) {
	lng, lat, ok := firstTwo(position)
	if o.latitudeFirst {
		lng, lat = lat, lng
	}
	switch {
	case !ok:
		return orb.Point{}, message.New("places:not_a_position", "is not a position; write [longitude, latitude]")
	case max(math.Abs(lng), math.Abs(lat)) > 360+overshootDegrees:
		return orb.Point{}, message.New("places:projected_vertex", "is not in degrees, and looks projected, in metres; export the file as EPSG:4326 (WGS-84)")
	case math.Abs(lat) > 90+overshootDegrees && o.latitudeFirst:
		return orb.Point{}, message.New("places:latitude_not_first", "does not start with a latitude; leave out "+phrase.OrderFlag)
	case math.Abs(lat) > 90+overshootDegrees:
		return orb.Point{}, message.New("places:swapped_vertex", "has no latitude in second place, so the axes look swapped; put the longitude first, or import with "+phrase.OrderFlag+" lat,lng")
	case math.Abs(lng) > 180+overshootDegrees:
		lng -= math.Copysign(360, lng)
	}
	return orb.Point{min(max(lng, -180), 180), min(max(lat, -90), 90)}, nil
}

func firstTwo(position geojson.Value) (first, second float64, ok bool) {
	var numbers [2]float64
	count := 0
	for item := range position.Items() {
		if numbers[count], ok = table.Number(bytes.TrimSpace(item.Text())); !ok {
			break
		}
		if count++; count == len(numbers) {
			return numbers[0], numbers[1], true
		}
	}
	return 0, 0, false
}
