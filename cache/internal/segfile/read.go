// Package segfile reads and writes the container of segments and manifests: a
// versioned, checksummed stream of named sections. No input makes it panic.
//
// Integers are unsigned and little-endian, and sizes are in bytes.
//
//	┌──────────────────┬─────────────────┐
//	│ "RRAINSEG"  <8>  │ version = 1 <4> │                header
//	├──────────────────┴─────────────────┤
//	│ zeros up to a multiple of 64       │                for each section
//	│ the section's bytes                │
//	├────────────┬────────────┬──────────┴──────┬──────┐
//	│ offset <8> │ length <8> │ name length <1> │ name │  directory: for each section
//	├────────────┴─────────┬──┴─────────────────┴──────┤
//	│ directory offset <8> │ xxHash64 of directory <8> │  trailer
//	├──────────────────────┴───────────────────────────┤
//	│ SHA-256 of all bytes before it <32>              │
//	└──────────────────────────────────────────────────┘
//
// The directory comes last, so that a file of any size is written as a stream.
// [Parse] checks all but the sections. [Verify] reads the whole file, and computes
// the same hash as
//
//	head -c -32 HASH.seg | sha256sum
package segfile

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"

	"github.com/cespare/xxhash/v2"
)

const (
	magic   = "RRAINSEG"
	version = 1

	headerBytes  = len(magic) + 4
	entryBytes   = 8 + 8 + 1 // offset, length, length of the name
	trailerBytes = 8 + 8 + sha256.Size
	alignment    = 64 // a cache line

	verifyChunkBytes = 1 << 20

	// LeastBytes is the size of a file without sections.
	LeastBytes = int64(headerBytes + trailerBytes)
)

var (
	errTruncated = errors.New("the file is truncated or its directory is damaged")
	// ErrChecksum says that a file has the right size but the wrong content.
	ErrChecksum = errors.New("the content does not match its checksum")
)

// Parse checks the header and the directory, and returns the sections, which
// point into data, and the hash that the file claims. It reads no section.
func Parse(data []byte) (sections map[string][]byte, hash string, err error) {
	if len(data) < headerBytes+trailerBytes {
		return nil, "", errTruncated
	}
	if string(data[:len(magic)]) != magic {
		return nil, "", errors.New("not a segment file")
	}
	if found := binary.LittleEndian.Uint32(data[len(magic):]); found != version {
		return nil, "", fmt.Errorf("the file has format version %d, and this program reads version %d", found, version)
	}
	body, trailer := data[:len(data)-trailerBytes], data[len(data)-trailerBytes:]
	start := binary.LittleEndian.Uint64(trailer)
	if start > uint64(len(body)) || xxhash.Sum64(body[start:]) != binary.LittleEndian.Uint64(trailer[8:]) {
		return nil, "", errTruncated
	}
	sections, err = parseDirectory(body[start:], body[:start])
	return sections, hex.EncodeToString(trailer[16:]), err
}

func parseDirectory(directory, body []byte) (map[string][]byte, error) {
	sections := map[string][]byte{}
	for len(directory) > 0 {
		if len(directory) < entryBytes {
			return nil, errTruncated
		}
		start, length := binary.LittleEndian.Uint64(directory), binary.LittleEndian.Uint64(directory[8:])
		nameEnd := entryBytes + int(directory[entryBytes-1])
		size := uint64(len(body))
		if nameEnd > len(directory) || start%alignment != 0 || start > size || length > size-start {
			return nil, errTruncated
		}
		sections[string(directory[entryBytes:nameEnd])] = body[start : start+length : start+length]
		directory = directory[nameEnd:]
	}
	return sections, nil
}

// Verify reads a whole file of the given size and compares it with hash.
func Verify(ctx context.Context, file io.Reader, size int64, hash string) error {
	digest := sha256.New()
	chunk := make([]byte, min(size, verifyChunkBytes))
	for left := size - sha256.Size; left > 0; left -= verifyChunkBytes {
		if err := ctx.Err(); err != nil {
			return err
		}
		n, err := io.ReadFull(file, chunk[:min(left, verifyChunkBytes)])
		if err != nil {
			return err
		}
		if _, err := digest.Write(chunk[:n]); err != nil {
			return err
		}
	}
	var claimed [sha256.Size]byte
	if _, err := io.ReadFull(file, claimed[:]); err != nil {
		return err
	}
	if sum := digest.Sum(nil); !bytes.Equal(sum, claimed[:]) || hex.EncodeToString(sum) != hash {
		return ErrChecksum
	}
	return nil
}
