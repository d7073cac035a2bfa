package main

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"sort"
	"strconv"
	"strings"

	"github.com/redrain/redrain/geo"
)

const (
	usualPerKm2 = 36
	densePerKm2 = 335
	cityCount   = 300

	// Cities lie within these degrees.
	south, north, west, east = 20, 48, 80, 130
)

var (
	brands  = []string{"茶语", "好邻居", "阳光超市", "老街面馆", "青柠咖啡", "百草药房", "Corner Café", "顺达便利"}
	streets = []string{"人民路", "中山路", "解放路", "建设街", "滨江道", "学院路", "火车站", "新华街"}
)

// world is Gaussian cities with sizes in proportion to 1/rank. A point is a
// function of its number, so that a hundred million need no memory.
type world struct {
	points int
	cities []city
}

type city struct {
	center       geo.Point
	spreadMeters float64
	// upTo is the share of all points that lie in this city or a larger one.
	upTo float64
}

// newWorld spreads each city so that its average point has perKm2 neighbours in a km².
func newWorld(points int, perKm2 float64) *world {
	w, random := &world{points: points}, rand.New(rand.NewPCG(1, 1))
	var harmonic, upTo float64
	for rank := range cityCount {
		harmonic += 1 / float64(rank+1)
	}
	for rank := range cityCount {
		share := 1 / float64(rank+1) / harmonic
		upTo += share
		w.cities = append(w.cities, city{
			center:       geo.Point{Lat: south + (north-south)*random.Float64(), Lng: west + (east-west)*random.Float64()},
			spreadMeters: 1000 * math.Sqrt(share*float64(points)/perKm2/(4*math.Pi)), upTo: upTo,
		})
	}
	return w
}

// scramble is one to one, and spreads neighbouring numbers over all 64 bits.
func scramble(n uint64) uint64 {
	n = (n + 1) * 0x9E3779B97F4A7C15
	n = (n ^ n>>31) * 0xD6E8FEB86659FD93
	return n ^ n>>32
}

// position is in whole millionths of a degree, as map services give them.
func (w *world) position(i int) geo.Point {
	random := rand.New(rand.NewPCG(scramble(uint64(i)), 2))
	share := random.Float64()
	c := w.cities[sort.Search(cityCount-1, func(rank int) bool { return w.cities[rank].upTo > share })]
	p := geo.Move(c.center, random.NormFloat64()*c.spreadMeters, random.NormFloat64()*c.spreadMeters)
	return geo.Point{Lat: math.Round(p.Lat*1e6) / 1e6, Lng: math.Round(p.Lng*1e6) / 1e6}
}

// appendID writes ten characters such as B0K7Q2XF9M: all different, and in no order.
func appendID(b []byte, i int) []byte {
	const digits, bits = "0123456789ABCDEFGHJKMNPQRSTVWXYZ", 40
	n := uint64(i+1) * 0x9E3779B97F & (1<<bits - 1) // odd, and so one to one
	n ^= n >> (bits / 2)
	b = append(b, "B0"...)
	for shift := 0; shift < bits; shift += 5 {
		b = append(b, digits[n>>shift&31])
	}
	return b
}

// appendName writes a shop and its branch, in about 25 bytes.
func appendName(b []byte, i int) []byte {
	n := scramble(uint64(i))
	b = append(append(b, brands[n%8]...), '(')
	return append(append(b, streets[n/8%8]...), "店)"...)
}

func degrees(value float64) string { return strconv.FormatFloat(value, 'f', 6, 64) }

// csv returns a function that writes points [from, to).
func (w *world) csv(from, to int) func(io.Writer) error {
	return func(out io.Writer) error {
		buffered := bufio.NewWriterSize(out, 1<<20)
		_, err := buffered.WriteString("id,name,lat,lng\n")
		var line []byte
		for i := from; i < to && err == nil; i++ {
			p := w.position(i)
			line = appendName(append(appendID(line[:0], i), ','), i)
			line = append(append(append(append(line, ','), degrees(p.Lat)...), ','), degrees(p.Lng)...)
			_, err = buffered.Write(append(line, '\n'))
		}
		return buffered.Flush() // which repeats a write's error
	}
}

// textBytes is the length of all ids and names.
func (w *world) textBytes() (total int64) {
	var text []byte
	for i := range w.points {
		text = appendName(appendID(text[:0], i), i)
		total += int64(len(text))
	}
	return total
}

// players returns positions within 100 m of random points, north and east.
func (w *world) players(n int) []geo.Point {
	random, positions := rand.New(rand.NewPCG(3, 3)), make([]geo.Point, n)
	for i := range positions {
		positions[i] = geo.Move(w.position(random.IntN(w.points)), 200*random.Float64()-100, 200*random.Float64()-100)
	}
	return positions
}

const (
	countyRows, countyColumns = 40, 75
	verticesPerSide           = 64
)

// counties returns GeoJSON of 3,000 districts with winding borders, which tile the land of the cities.
func counties() string {
	var features []string
	for i := range countyRows * countyColumns {
		features = append(features, fmt.Sprintf(
			`{"type":"Feature","properties":{"id":"d%d","name":"County %[1]d"},"geometry":{"type":"Polygon","coordinates":[[%s]]}}`,
			i, countyRing(float64(i%countyColumns), float64(i/countyColumns))))
	}
	return `{"type":"FeatureCollection","features":[` + strings.Join(features, ",") + `]}`
}

// countyRing walks round a square of the tiling. The bends depend only on the position, so neighbours agree.
func countyRing(x, y float64) string {
	vertices := []string{countyVertex(x, y)}
	for _, side := range [][2]float64{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
		for range verticesPerSide {
			x, y = x+side[0]/verticesPerSide, y+side[1]/verticesPerSide
			vertices = append(vertices, countyVertex(x, y))
		}
	}
	return strings.Join(vertices, ",")
}

func countyVertex(x, y float64) string {
	const margin, bend = 1, 0.05 // degrees
	lng := west - margin + x*(east-west+2*margin)/countyColumns + bend*math.Sin(17*y)
	lat := south - margin + y*(north-south+2*margin)/countyRows + bend*math.Sin(19*x)
	return "[" + degrees(lng) + "," + degrees(lat) + "]"
}
