package demo

import (
	"bytes"
	"fmt"
	"math"

	"github.com/redrain/redrain/geo"
)

const (
	tilePixels    = 256
	equatorMeters = 40_030_229
	// namedZoom is the first at which a block is long enough for its street's name.
	namedZoom = 16
)

// svgTile is a tile that is being drawn, in metres north and east of the city's corner.
type svgTile struct {
	bytes.Buffer
	zoom, column, row int
}

// tile draws a Web Mercator tile as SVG.
func (c *city) tile(zoom, column, row int) []byte {
	s := &svgTile{zoom: zoom, column: column, row: row}
	const tall, wide = rows * districtMeters, columns * districtMeters
	fmt.Fprintf(&s.Buffer, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%[1]d" viewBox="0 0 %d %[2]d" fill="none" font-family="sans-serif" font-size="9" text-anchor="middle">`,
		2*tilePixels, tilePixels)
	s.area("#cfe3ec", s.at(0, -wide), s.at(0, 2*wide), s.at(-tall, 2*wide), s.at(-tall, -wide))
	s.eachCrossing(s.drawPark)
	for i := range tall / streetMeters {
		s.street(s.at(streetAt(i), 0), s.at(streetAt(i), wide))
	}
	for i := range wide / streetMeters {
		s.street(s.at(0, streetAt(i)), s.at(tall, streetAt(i)))
	}
	for i := range districtNames {
		var corners []pixel
		for _, corner := range c.outline(i) {
			corners = append(corners, s.project(corner))
		}
		fmt.Fprintf(&s.Buffer, `<polyline points="%s" stroke="#c9a9a0" stroke-dasharray="6 4"/>`, join(corners))
	}
	if zoom >= namedZoom {
		s.eachCrossing(s.nameStreets)
	}
	s.WriteString("</svg>")
	return s.Bytes()
}

func streetAt(i int) (meters float64) { return (float64(i) + 0.5) * streetMeters }

// eachCrossing visits the crossings that have a block to their north-east.
func (s *svgTile) eachCrossing(visit func(street, avenue int)) {
	for street := range rows*districtMeters/streetMeters - 1 {
		for avenue := range columns*districtMeters/streetMeters - 1 {
			visit(street, avenue)
		}
	}
}

func (s *svgTile) drawPark(street, avenue int) {
	const blocksPerPark, kerbMeters = 11, 35
	if (street*street+3*avenue)%blocksPerPark == 5 {
		south, west := streetAt(street)+kerbMeters, streetAt(avenue)+kerbMeters
		north, east := streetAt(street+1)-kerbMeters, streetAt(avenue+1)-kerbMeters
		s.area("#d8e6cb", s.at(south, west), s.at(south, east), s.at(north, east), s.at(north, west))
	}
}

func (s *svgTile) nameStreets(street, avenue int) {
	s.label(s.at(streetAt(street), streetAt(avenue)+streetMeters/2), 0, streetNames[street]+" Street")
	s.label(s.at(streetAt(street)+streetMeters/2, streetAt(avenue)), -90, streetNames[avenue]+" Avenue")
}

func (s *svgTile) label(p pixel, degrees int, text string) {
	if math.Abs(p.x-tilePixels/2) < tilePixels && math.Abs(p.y-tilePixels/2) < tilePixels {
		fmt.Fprintf(&s.Buffer, `<text transform="translate(%s) rotate(%d)" y="-15" fill="#958c85">%s</text>`, p, degrees, text)
	}
}

func (s *svgTile) area(colour string, corners ...pixel) {
	fmt.Fprintf(&s.Buffer, `<polygon points="%s" fill="%s"/>`, join(corners), colour)
}

func (s *svgTile) street(ends ...pixel) {
	const wideMeters = 26
	fmt.Fprintf(&s.Buffer, `<polyline points="%s" stroke="#fff" stroke-width="%.2f"/>`, join(ends), wideMeters*s.worldPixels()/equatorMeters)
}

type pixel struct{ x, y float64 }

func (p pixel) String() string { return fmt.Sprintf("%.2f,%.2f", p.x, p.y) }

func join(pixels []pixel) (points []byte) {
	for _, p := range pixels {
		points = fmt.Appendf(points, "%s ", p)
	}
	return points
}

func (s *svgTile) worldPixels() float64 { return math.Ldexp(tilePixels, s.zoom) }

func (s *svgTile) at(northMeters, eastMeters float64) pixel {
	return s.project(geo.Move(southWest, northMeters, eastMeters))
}

func (s *svgTile) project(p geo.Point) pixel {
	x, y := p.Lng/360+0.5, 0.5-math.Asinh(math.Tan(p.Lat*math.Pi/180))/(2*math.Pi)
	return pixel{x*s.worldPixels() - float64(s.column*tilePixels), y*s.worldPixels() - float64(s.row*tilePixels)}
}
