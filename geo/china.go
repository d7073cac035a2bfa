package geo

import (
	"sync"

	"github.com/paulmach/orb"

	"github.com/redrain/redrain/geo/internal/shape"
)

// InChina reports whether GCJ-02 and BD-09 shift the WGS-84 point p. They do
// on the mainland, in Hong Kong and Macau, on the islands off their coast
// (Kinmen and Matsu among them) and on the reefs of the South China Sea. They
// do not in Taiwan and Penghu, where maps use WGS-84.
//
// The outline is no statement about borders. It is coarse and errs outwards, so
// that it holds everything that Chinese maps shift. It therefore also holds a strip
// of neighbouring land, mostly under 50 km wide, with towns such as Blagoveshchensk
// and Sinuiju. Use WGS-84 for places in that strip. Within about
// 2 km outside the outline, a shifted and an unshifted point can have the same
// coordinates, and [Datum.ToWGS84] takes them for the shifted one.
func InChina(p Point) bool {
	return nearChina(p) && china().Contains(p.Lng, p.Lat)
}

// nearChina holds for every point in the outline, in every datum.
func nearChina(p Point) bool {
	return p.Lat > 3 && p.Lat < 54 && p.Lng > 73 && p.Lng < 136
}

var china = sync.OnceValue(func() *shape.Shape { return shape.New(orb.Polygon{chinaOutline()}) })

// chinaOutline runs clockwise, in pairs of longitude and latitude.
func chinaOutline() orb.Ring {
	return orb.Ring{
		// The Pamirs, the Tian Shan and the Altai.
		{73.35, 39.4}, {73.8, 40.15}, {74.8, 40.65}, {75.6, 40.8}, {76.3, 40.6}, {76.8, 41.15},
		{78.1, 41.5}, {80.0, 42.25}, {80.1, 42.9}, {80.5, 43.3}, {80.2, 44.1}, {79.7, 44.95},
		{81.7, 45.5}, {82.15, 45.55}, {82.9, 47.35}, {85.35, 47.2}, {85.6, 48.5}, {86.4, 48.7},
		{86.8, 49.25}, {87.95, 49.3},
		// Mongolia.
		{88.2, 48.7}, {89.1, 48.15}, {90.15, 48.0}, {91.2, 46.7}, {91.05, 45.35}, {93.6, 45.1},
		{95.5, 44.4}, {96.5, 42.9}, {100.3, 42.8}, {101.9, 42.65}, {102.2, 42.3}, {105.0, 41.8},
		{107.4, 42.6}, {110.0, 42.8}, {111.6, 43.65}, {111.25, 44.4}, {111.8, 45.2}, {113.6, 44.9},
		{114.5, 45.55}, {115.7, 45.6}, {116.5, 46.45}, {117.4, 46.7}, {119.5, 46.85}, {118.4, 47.85},
		{117.4, 47.5}, {116.8, 47.75}, {115.9, 47.55}, {115.4, 47.9}, {115.4, 48.2}, {116.65, 50.0},
		// The Argun, the Amur and the Ussuri.
		{117.85, 49.7}, {119.0, 50.1}, {119.05, 50.45}, {120.0, 51.75}, {120.5, 52.1}, {120.5, 52.4},
		{119.9, 52.5}, {119.9, 52.85}, {120.8, 53.4}, {123.4, 53.7}, {125.7, 53.2}, {126.7, 52.2},
		{127.1, 51.3}, {127.7, 50.25}, {127.75, 49.9}, {129.6, 49.55}, {130.85, 48.95}, {131.1, 47.85}, {132.4, 47.9},
		{133.1, 48.25}, {134.3, 48.52}, {135.15, 48.52}, {135.15, 48.35}, {134.8, 48.05}, {134.9, 47.7}, {134.3, 47.1},
		{134.05, 46.2}, {133.2, 44.95}, {131.9, 45.1}, {131.25, 44.75}, {131.45, 44.05}, {131.4, 43.3},
		// The Tumen and the Yalu.
		{131.2, 42.8}, {130.65, 42.3}, {130.05, 42.7}, {129.8, 42.3}, {129.0, 41.9}, {128.3, 41.85},
		{128.4, 41.55}, {128.15, 41.25}, {126.95, 41.55}, {126.1, 40.8}, {124.95, 40.3}, {124.45, 39.95},
		// The sea, through the Taiwan Strait and around the southern reefs.
		{124.2, 39.5}, {123.5, 37.0}, {123.6, 30.5}, {122.3, 27.5}, {120.6, 25.6}, {118.8, 23.7},
		{117.8, 21.0}, {118.6, 15.0}, {117.9, 10.6}, {116.0, 8.0}, {113.2, 4.6}, {112.4, 3.6},
		{111.4, 3.6}, {109.3, 7.0}, {110.3, 12.0}, {109.8, 15.8}, {108.0, 18.0}, {108.3, 21.2},
		// Vietnam, Laos and Myanmar.
		{107.8, 21.45}, {107.3, 21.5}, {106.55, 21.9}, {106.45, 22.7}, {105.8, 22.8}, {105.3, 23.15},
		{104.8, 22.7}, {103.95, 22.4}, {103.0, 22.35}, {102.55, 22.55}, {102.3, 22.3}, {101.8, 22.2}, {101.9, 21.05},
		{101.15, 21.05}, {101.0, 21.55}, {100.1, 21.3}, {99.8, 21.9}, {99.05, 22.0}, {99.3, 22.85},
		{98.8, 23.1}, {98.55, 23.95}, {97.5, 23.75}, {97.4, 24.75}, {98.05, 25.7}, {98.55, 26.1},
		{98.55, 27.4}, {98.2, 27.45}, {97.9, 28.15}, {97.4, 27.8},
		// The Himalaya and the Karakoram.
		{96.9, 27.6}, {95.9, 28.05}, {94.3, 27.45}, {93.8, 26.9}, {92.0, 26.7}, {91.5, 27.45},
		{91.3, 27.85}, {90.95, 27.78}, {90.4, 27.95}, {89.85, 28.1}, {89.3, 27.65}, {89.25, 27.2}, {88.9, 27.1},
		{88.65, 27.45}, {88.65, 27.9}, {87.8, 27.7}, {87.1, 27.7}, {85.95, 27.8}, {85.05, 28.2},
		{84.1, 28.75}, {83.85, 29.15}, {83.5, 29.05}, {82.0, 30.1}, {81.15, 29.9}, {80.0, 30.6},
		{79.0, 31.0}, {78.6, 31.3}, {78.25, 32.55}, {79.0, 32.8}, {78.6, 33.6}, {78.6, 34.2},
		{78.1, 34.6}, {77.85, 35.35}, {76.7, 35.5}, {75.8, 36.0}, {75.6, 36.6}, {74.35, 36.9},
		{74.35, 37.3}, {74.8, 37.45}, {74.65, 38.35}, {73.7, 38.45},
	}
}
