// Package sorted is the prefix-hashed sorted table, as plain bytes. It takes up
// to 2³² − 1 keys of up to 255 bytes, and 1 TiB of records. Damaged bytes can make
// a reader miss, but never panic or loop.
//
// A table is four sections of a segment. Integers are unsigned and little-endian,
// and sizes are in bytes unless they say bits.
//
//	table.records   in key order
//	┌────────────────┬────────────────────────┬─────┬───────┐
//	│ key length <1> │ value length <uvarint> │ key │ value │
//	└────────────────┴────────────────────────┴─────┴───────┘
//	table.index     64 bits for each block of four records; high bits first
//	┌────────────────┬──────────────────────────────────────────────┐
//	│ hint <24 bits> │ offset of the block's first record <40 bits> │
//	└────────────────┴──────────────────────────────────────────────┘
//	table.hash      levels of buckets of eight 64-bit slots; high bits first; 0 is free
//	┌───────────────────────┬─────────────────┬────────────────────────┐
//	│ fingerprint <16 bits> │ count <16 bits> │ payload <32 bits>      │
//	├───────────────────────┼─────────────────┼────────────────────────┤
//	│                       │ keys in range   │ number of the first    │  a range
//	│                       │ 0               │ a longer prefix length │  a crowded prefix
//	│                       │ 0               │ 0                      │  two prefixes collide
//	└───────────────────────┴─────────────────┴────────────────────────┘
//	table.header
//	┌──────────┬─────────────┬───────────────────┬───────────────────┬────────────┐
//	│ keys <8> │ buckets <8> │ longest range <4> │ prefix length <2> │ levels <2> │
//	└──────────┴─────────────┴───────────────────┴───────────────────┴────────────┘
//
// A key costs 4 bytes beyond its text and value (more if the value has 128 bytes
// or more), plus its share of the hash, which is usually under one byte. A reader
// that has stored a record's offset, as the grid does, needs no index.
//
// # Lookup
//
//  1. Hash the key's prefix, and look for its fingerprint in one bucket of level 0.
//     If that is full, try the next level; level n has buckets/8ⁿ + 1 buckets. A
//     free slot means that the key is absent.
//  2. If the slot names a longer prefix length, start again with that. If it marks
//     a collision, bisect the whole table.
//  3. Bisect the range's index entries by their hints, which are the three key
//     bytes that follow the prefix. Only a tie reads a record.
//  4. Scan the block.
//
// BenchmarkLookup compares this with plain bisection, at 10 million keys.
//
// # Building
//
// [WriteIndex] picks the longest prefix that leaves 16 keys or more to a range on
// average. It divides each range of more than 256 keys again in the same way, up
// to six prefixes deep. So in one table, random ids can get a prefix of 4 bytes, and
// store-000001, store-000002, … one of 10. The hash gets as many levels as it needs.
//
// The table falls back to plain bisection, with levels = 0, when no prefix divides
// it (as with a few keys), when a range of more than 65,535 keys remains, or when
// eight levels do not hold the slots.
//
// Building keeps only the hash on the heap. It reads the records back through a
// mapping, with one byte a key of scratch space on disk.
package sorted
