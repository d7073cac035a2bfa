// Package poi keeps the places at which prizes lie, and finds those near a
// player.
//
// A Store holds sets of POIs and the boundaries of districts in SQL. An import
// is all or nothing: one that fails, is cancelled or is killed leaves the old
// set whole, and a file that cannot be read for certain is refused. Everything
// is kept in WGS-84, to about a centimetre.
//
// A POI's district is the smallest boundary that holds it, or else the one its
// file named. That is settled on reading, so it makes no difference whether
// districts or POIs are imported first.
package poi

import "github.com/redrain/redrain/geo"

// POI is a place in a set.
type POI struct {
	ID, Name, District string
	Point              geo.Point
}
