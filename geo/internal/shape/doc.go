// Package shape tells quickly which of many polygons holds a point. A quadtree
// narrows the polygons down to a few. Each has a small sketch that settles most
// points, and keeps its edges in bands of latitude for the rest, so a test reads
// a handful of edges however many there are.
// Throughout, x is longitude and y is latitude, in degrees.
package shape
