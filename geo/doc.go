// Package geo knows where things are: coordinates and their datums, distances,
// the cells of the grid and the district of a point.
//
// The Earth is a sphere of radius 6,371,008.8 m, and everything here holds at
// the poles and across 180°. Points are in WGS-84 unless a [Datum] says
// otherwise. Check a point that comes from outside with [Point.Check] before
// anything else. No value changes once made, so all are safe for concurrent use.
package geo
