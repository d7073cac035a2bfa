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
// # The folder
//
//	HASH.seg   a segment; package segfile has its format
//	manifest   the list of the serving generation's segments
//	building/  unfinished files and scratch space, emptied by Open
//	fetching/  a follower's unfinished transfers
//	lock       held by the open cache, so that a second one is refused
//
// All of it is derived data: it needs no backup, and whatever is missing is rebuilt.
//
// # A generation's life
//
//	poll ─► build ─► fsync, rename, read back ─► load ─► manifest ─► swap ─► serve ─► drain ─► unmap, delete
//	└──────── each part on its own ────────┘     └─── one at a time ────┘
//
// A new segment is written in building/, synced, renamed, mapped and checked
// against its hash. The folder is synced when the build ends. If all segments are
// as before, only the new revision is recorded. Otherwise [Options.Load] may
// refuse the generation; then the manifest is replaced and one pointer is swapped.
//
// After the old generation's last lease, the segments that no other generation
// holds are unmapped and deleted. The next swap waits for that, so at most two
// generations are mapped, besides the segments of running builds. A segment that
// both hold is mapped once.
//
// # Failures
//
//   - A poll fails or takes 5 s, or a build or a load fails: the old generation
//     keeps serving. The cause is logged once and shown by [Cache.Status]. The same
//     revision is retried after waits that double up to 30 s, a new one at once.
//   - A crash during a build: the manifest still names the old generation, and the
//     next Open removes the leftovers.
//   - A segment is missing, corrupt or of another version at Open: its part is
//     rebuilt, and may keep its intact segments. Nothing is served until then.
//   - The manifest is unreadable, or its generation does not load: all parts are rebuilt.
//   - A mapped file, or the whole folder, is deleted, or a file was written to but
//     is intact: the mapping keeps serving while its part is rebuilt.
//   - A mapped file is altered or truncated: every tenth poll compares sizes and
//     modification times. A touched file is checked against its hash, as is every
//     file once an hour. From then until the rebuild, nothing is served. Before
//     that, [Guard] turns the read of a page that was cut off into an error.
//   - A segment changes while a build reads it: the build is discarded and runs again.
package cache
