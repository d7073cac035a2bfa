// Package backup copies the rows of a store to one file, and back into either
// engine. It knows tables, not campaigns. docs/on-call/backups.md describes the file.
//
// A file records the format of each owner's tables. A restore migrates empty
// tables up to that format, loads the rows, and leaves the later migrations to
// run as they would on the store itself. So every later release can read it.
package backup

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/redrain/redrain/internal/sqldb"
)

const (
	magic       = "RRAINBAK"
	version     = 1
	headerBytes = len(magic) + 4
)

var (
	errForeign = errors.New("it is not a redrain backup; give the file that `redrain backup` wrote, unpacked and decrypted")
	errDamaged = errors.New("it is damaged or cut short; copy it again, in binary mode, or use an earlier backup")
)

// Contents open a backup.
type Contents struct {
	TakenAt time.Time
	// Formats holds that of each owner's tables.
	Formats map[string]int64
}

// Recognize reports whether a file starts as a backup does.
func Recognize(file io.ReaderAt) bool {
	start := make([]byte, len(magic))
	_, err := file.ReadAt(start, 0)
	return err == nil && string(start) == magic
}

// writeFile frames what fill encodes.
func writeFile(out io.Writer, fill func(*gob.Encoder) error) error {
	digest := sha256.New()
	summed := io.MultiWriter(out, digest)
	if _, err := summed.Write(binary.LittleEndian.AppendUint32([]byte(magic), version)); err != nil {
		return err
	}
	// One core at most, since a server may be at work beside it.
	packer, err := zstd.NewWriter(summed, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest))
	if err != nil {
		return err
	}
	if err := fill(gob.NewEncoder(packer)); err != nil {
		return err
	}
	if err := packer.Close(); err != nil {
		return err
	}
	_, err = out.Write(digest.Sum(nil))
	return err
}

// File is a backup that has been checked, and can be restored once.
type File struct {
	Contents
	blocks *gob.Decoder
}

// Open reads a file through, and refuses one that is damaged or that is newer than the schemas.
func Open(file io.ReaderAt, size int64, schemas []sqldb.Schema) (*File, error) {
	if err := checkFrame(file, size); err != nil {
		return nil, err
	}
	body := io.NewSectionReader(file, int64(headerBytes), size-int64(headerBytes)-sha256.Size)
	unpacker, err := zstd.NewReader(body, zstd.WithDecoderConcurrency(1)) // starts no goroutine, so needs no closing
	if err != nil {
		return nil, err
	}
	f := &File{blocks: gob.NewDecoder(unpacker)}
	if err := f.blocks.Decode(&f.Contents); err != nil {
		return nil, errors.Join(errDamaged, err)
	}
	return f, f.checkFormats(schemas)
}

func checkFrame(file io.ReaderAt, size int64) error {
	if !Recognize(file) {
		return errForeign
	}
	summedBytes := size - sha256.Size
	if summedBytes < int64(headerBytes) {
		return errDamaged
	}
	header, claimed, digest := make([]byte, headerBytes), make([]byte, sha256.Size), sha256.New()
	if _, err := file.ReadAt(header, 0); err != nil {
		return err
	}
	if found := binary.LittleEndian.Uint32(header[len(magic):]); found > version {
		return fmt.Errorf("it has format %d, and this redrain knows formats up to %d; %w", found, version, sqldb.ErrNewer)
	}
	if _, err := io.Copy(digest, io.NewSectionReader(file, 0, summedBytes)); err != nil {
		return err
	}
	if _, err := io.ReadFull(io.NewSectionReader(file, summedBytes, sha256.Size), claimed); err != nil {
		return err
	}
	if !bytes.Equal(digest.Sum(nil), claimed) {
		return errDamaged
	}
	return nil
}

func (f *File) checkFormats(schemas []sqldb.Schema) error {
	known := map[string]sqldb.Schema{}
	for _, schema := range schemas {
		known[schema.Owner] = schema
	}
	for owner, format := range f.Formats {
		schema, ok := known[owner]
		if !ok {
			return fmt.Errorf("it holds %.40q tables, which this redrain does not know; %w", owner, sqldb.ErrNewer)
		}
		if err := schema.Accept(format); err != nil {
			return err
		}
	}
	return nil
}
