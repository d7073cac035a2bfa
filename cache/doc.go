// Package cache turns slowly changing data into memory-mapped files and swaps
// them under running readers. It knows bytes, not campaigns.
//
// A [Part] builds [Segment] files, which are immutable, checksummed and named
// by their content; a segment may hold a sorted [Table]. The segments of all
// parts make a [Generation], which a request reads through a [Lease].
//
// The package promises that:
//   - a lease shows one whole generation, whose bytes stay mapped until its release;
//   - taking a lease needs no lock and no allocation;
//   - a failed build leaves the old generation serving;
//   - a restart serves the last good generation without asking the parts;
//   - a damaged segment is rebuilt, and is not served once the damage is known.
//
// docs/segments.md describes the files.
package cache
