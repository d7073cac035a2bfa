// Package grid is the segment that finds POIs by their cells. It lists the
// POIs of many sets in the order of rows and columns, so that neighbouring
// cells of a row are one run of bytes, and it points into the sets' tables for
// ids and names. Empty cells cost nothing.
package grid
