package demo

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/redrain/redrain/geo"
)

// The city is a grid of districts with bent borders, crossed by streets.
const (
	columns, rows  = 4, 3
	districtMeters = 1500
	streetMeters   = 300
	shopMeters     = 90
)

var (
	southWest     = geo.Point{Lat: 22.53, Lng: 114.03}
	districtNames = [columns * rows]string{
		"Harbourside", "Ferry Quay", "Old Market", "Salt Wharf", "Willow Park", "Lantern Square",
		"Drum Tower", "Silk Quarter", "Tea Hill", "Plum Garden", "North Gate", "Kite Fields",
	}
	streetNames = []string{
		"Bamboo", "Canal", "Crane", "Dragon", "Firefly", "Ginger", "Jade", "Lotus", "Magnolia", "Moon",
		"Orchid", "Pearl", "Peony", "Pine", "Rain", "Spring", "Temple", "Tiger", "Well", "Wisteria",
	}
	trades = []string{"Books", "Dumplings", "Florist", "Fruit", "Hardware", "Noodles", "Pharmacy", "Tailor", "Tea House", "Toys"}
)

// chains are the merchants, by the set that holds their branches.
var chains = []struct{ set, name string }{
	{"demo-cafes", "Paper Lantern Café"}, {"demo-bakeries", "Full Moon Bakery"}, {"demo-cinemas", "Firefly Cinema"},
}

const allShops = "demo-shops"

type shop struct {
	id, name string
	point    geo.Point
}

// city is the same at every start.
type city struct {
	corners [rows + 1][columns + 1]geo.Point
	sets    map[string][]shop
}

func newCity() *city {
	random := rand.New(rand.NewPCG(2017, 1))
	c := &city{sets: map[string][]shop{}}
	for row := range c.corners {
		for column := range c.corners[row] {
			c.corners[row][column] = geo.Move(southWest, bend(random, row, rows), bend(random, column, columns))
		}
	}
	for i := range rows * districtMeters / streetMeters {
		c.addStreet(random, streetNames[i]+" Street", columns*districtMeters, func(along, aside float64) geo.Point {
			return geo.Move(southWest, streetAt(i)+aside, along)
		})
	}
	for i := range columns * districtMeters / streetMeters {
		c.addStreet(random, streetNames[i]+" Avenue", rows*districtMeters, func(along, aside float64) geo.Point {
			return geo.Move(southWest, along, streetAt(i)+aside)
		})
	}
	return c
}

// bend returns where a border lies: shifted at random, unless it is the city's outer edge.
func bend(random *rand.Rand, border, last int) (meters float64) {
	if border > 0 && border < last {
		meters = (random.Float64() - 0.5) * districtMeters / 2
	}
	return meters + float64(border*districtMeters)
}

func (c *city) addStreet(random *rand.Rand, street string, lengthMeters float64, at func(along, aside float64) geo.Point) {
	const kerbMeters, shopsPerBranch = 12, 30
	for number, along := 1, shopMeters/2.0; along < lengthMeters-shopMeters/2; number++ {
		s := shop{id: fmt.Sprintf("shop-%04d", len(c.sets[allShops])+1), point: at(along, kerbMeters*float64(number%2*2-1))}
		if chain := random.IntN(shopsPerBranch); chain < len(chains) {
			s.name = fmt.Sprintf("%s, %d %s", chains[chain].name, number, street)
			c.sets[chains[chain].set] = append(c.sets[chains[chain].set], s)
		} else {
			s.name = fmt.Sprintf("%s, %d %s", trades[random.IntN(len(trades))], number, street)
		}
		c.sets[allShops] = append(c.sets[allShops], s)
		along += shopMeters * (0.5 + random.Float64())
	}
}

// outline returns a district's closed ring.
func (c *city) outline(district int) (ring []geo.Point) {
	for _, step := range [][2]int{{0, 0}, {0, 1}, {1, 1}, {1, 0}, {0, 0}} {
		ring = append(ring, c.corners[district/columns+step[0]][district%columns+step[1]])
	}
	return ring
}

// boundaries returns the districts as GeoJSON.
func (c *city) boundaries() io.Reader {
	features := make([]string, len(districtNames))
	for i, name := range districtNames {
		var ring []string
		for _, corner := range c.outline(i) {
			ring = append(ring, fmt.Sprintf("[%.6f,%.6f]", corner.Lng, corner.Lat))
		}
		features[i] = fmt.Sprintf(`{"type":"Feature","properties":{"id":"demo-%02d","name":%q},"geometry":{"type":"Polygon","coordinates":[[%s]]}}`,
			i+1, name, strings.Join(ring, ","))
	}
	return strings.NewReader(`{"type":"FeatureCollection","features":[` + strings.Join(features, ",") + `]}`)
}

// list returns a set as CSV.
func (c *city) list(set string) io.Reader {
	file := bytes.NewBufferString("id,name,lat,lng\n")
	for _, s := range c.sets[set] {
		fmt.Fprintf(file, "%s,\"%s\",%.6f,%.6f\n", s.id, s.name, s.point.Lat, s.point.Lng)
	}
	return file
}

// central returns the shop that is nearest to the middle of the city.
func (c *city) central() shop {
	middle := geo.Move(southWest, rows*districtMeters/2, (columns-1)*districtMeters/2)
	return slices.MinFunc(c.sets[allShops], func(a, b shop) int {
		return cmp.Compare(geo.Distance(a.point, middle), geo.Distance(b.point, middle))
	})
}
