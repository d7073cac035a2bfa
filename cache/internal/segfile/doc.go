// Package segfile reads and writes the container of segments and manifests: a
// versioned, checksummed stream of named sections. No input makes it panic.
package segfile
