// Package chunk packs runs of POIs into the blobs that the database holds. A
// chunk stands alone, and one that was damaged is refused before any of its
// records is handed out.
//
//	"RRPC" | format: 1 byte | xxhash of the rest: 8 | records: 4 | places | text
//
// Numbers are little-endian. The places are 4 bytes of latitude and 4 of
// longitude for each record. The text is one zstd frame that holds, for each
// record, how many bytes its id shares with the one before, and then the rest
// of the id, the name and the district, each after its length, all as uvarints.
package chunk

const (
	magic  = "RRPC"
	format = 1

	checksumAt  = len(magic) + 1
	countAt     = checksumAt + 8
	headerBytes = countAt + 4
	placeBytes  = 8

	// fullBytes keeps a chunk far below MySQL's smallest packet limit of
	// 4 MiB, even if it does not compress and every byte needs escaping.
	fullBytes    = 768 << 10
	maxTextBytes = 4 << 20
)
