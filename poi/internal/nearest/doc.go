// Package nearest is the scratch memory of one search: the best candidates so
// far, the cells still to read, and the tasks already asked for. Zero values are
// ready, and allocate nothing once they have grown.
package nearest
