package boundary

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/paulmach/orb"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/table"
)

// overshootDegrees forgives the 180.00000000000006 that reprojection leaves.
const overshootDegrees = 1e-6

type geometry struct {
	Type        string          `json:"type"`
	Coordinates json.RawMessage `json:"coordinates"`
	Geometries  []geometry      `json:"geometries"`
}

// polygons returns the areas of a geometry. Points and lines have none.
func (g *geometry) polygons() (polygons [][][]position, err error) {
	if g == nil {
		return nil, nil
	}
	switch g.Type {
	case "Polygon":
		polygons = make([][][]position, 1)
		err = g.decode(&polygons[0])
	case "MultiPolygon":
		err = g.decode(&polygons)
	case "GeometryCollection":
		for i := 0; err == nil && i < len(g.Geometries); i++ {
			var more [][][]position
			more, err = g.Geometries[i].polygons()
			polygons = append(polygons, more...)
		}
	case "Point", "MultiPoint", "LineString", "MultiLineString":
	default:
		err = fmt.Errorf("%s is no type of geometry; write Polygon or MultiPolygon", table.Quote([]byte(g.Type)))
	}
	return polygons, err
}

func (g *geometry) decode(into any) error {
	err := json.Unmarshal(g.Coordinates, into)
	if _, ok := errors.AsType[*json.UnmarshalTypeError](err); ok || g.Coordinates == nil {
		return fmt.Errorf("its coordinates are not nested like those of a %s; check the type and the brackets", g.Type)
	}
	return err
}

// position is a checked vertex. A plain array would read a missing or null
// coordinate as 0.
type position geo.Point

// UnmarshalJSON reads [longitude, latitude], and ignores a height.
func (p *position) UnmarshalJSON(text []byte) error {
	inside, isList := bytes.CutPrefix(text, []byte("["))
	first, rest, _ := bytes.Cut(bytes.TrimSuffix(inside, []byte("]")), []byte(","))
	second, _, _ := bytes.Cut(rest, []byte(","))
	lng, lngErr := strconv.ParseFloat(string(bytes.TrimSpace(first)), 64)
	lat, latErr := strconv.ParseFloat(string(bytes.TrimSpace(second)), 64)
	if !isList || lngErr != nil || latErr != nil {
		return fmt.Errorf("%s is not a position; write [longitude, latitude], and check the geometry's type", table.Quote(text))
	}
	if math.Abs(lng) > 180+overshootDegrees || math.Abs(lat) > 90+overshootDegrees {
		return fmt.Errorf("%s is not [longitude, latitude] in degrees; put the longitude first, and convert projected coordinates to WGS-84", table.Quote(text))
	}
	p.Lat, p.Lng = min(max(lat, -90), 90), min(max(lng, -180), 180)
	return nil
}

// toShape converts the vertices, and leaves out rings too short to hold anything.
func toShape(polygons [][][]position, toWGS84 func(geo.Point) geo.Point) (shape orb.MultiPolygon) {
	const fewestVertices = 3
	for _, rings := range polygons {
		if len(rings) == 0 || len(rings[0]) < fewestVertices {
			continue
		}
		var polygon orb.Polygon
		for _, vertices := range rings {
			if len(vertices) >= fewestVertices {
				polygon = append(polygon, toRing(vertices, toWGS84))
			}
		}
		shape = append(shape, polygon)
	}
	return shape
}

func toRing(vertices []position, toWGS84 func(geo.Point) geo.Point) orb.Ring {
	ring := make(orb.Ring, len(vertices))
	for i, vertex := range vertices {
		p := toWGS84(geo.Point(vertex))
		ring[i] = orb.Point{p.Lng, p.Lat}
	}
	return ring
}
