// Package backup copies the rows of a store to one file, and back into either
// engine. It knows tables, not campaigns.
//
//	┌────────────────┬─────────────────┬──────────────────────┬────────────────────────────┐
//	│ "RRAINBAK" <8> │ version = 1 <4> │ one Zstandard stream │ SHA-256 of all before <32> │
//	└────────────────┴─────────────────┴──────────────────────┴────────────────────────────┘
//
// Sizes are in bytes, and the version is little-endian. The stream holds values
// in Go's gob encoding: first [Contents], then blocks of about 1 MiB, each with a
// table's name, its columns and some rows, and last a block without a name.
//
// Contents has the number of the last migration of each schema. A restore migrates
// empty tables up to that number, loads the rows, and leaves the later migrations
// to run as they would on the store itself. So every later release can read the file.
package backup

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/redrain/redrain/internal/sqldb"
)

const (
	magic       = "RRAINBAK"
	version     = 1
	headerBytes = len(magic) + 4
	// blockBytes bounds the memory of a backup, and the statements of a restore.
	blockBytes = 1 << 20
)

var (
	errForeign = errors.New("it is not a redrain backup; give the file that `redrain backup` wrote, unpacked and decrypted")
	errDamaged = errors.New("it is damaged or cut short; copy it again, in binary mode, or use an earlier backup")
)

// Contents is the first value in a backup.
type Contents struct {
	TakenAt time.Time
	// Formats holds the number of each schema's last migration, by its owner.
	Formats map[string]int64
}

// Recognize reports whether a file starts as a backup does.
func Recognize(file io.ReaderAt) bool {
	start := make([]byte, len(magic))
	_, err := file.ReadAt(start, 0)
	return err == nil && string(start) == magic
}

// File is a backup that has been checked, and can be restored once.
type File struct {
	Contents
	blocks *gob.Decoder
}

// Open reads a whole file, and refuses one that is damaged or newer than the schemas.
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

// writeFile writes the header and the checksum around what fill encodes.
func writeFile(out io.Writer, fill func(*gob.Encoder) error) error {
	digest := sha256.New()
	summed := io.MultiWriter(out, digest)
	if _, err := summed.Write(binary.LittleEndian.AppendUint32([]byte(magic), version)); err != nil {
		return err
	}
	// One core at most, since a server may be running on the same machine.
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

// block is some rows of one table. One without a table ends the file.
// Its field names, and those of cell and Contents, are the file's format.
type block struct {
	Table   string
	Columns []string
	// Cells holds row after row.
	Cells []cell
}

type cell struct {
	Kind  kind
	Int   int64
	Float float64
	Bytes []byte
}

type kind uint8

const (
	kindInt kind = iota
	kindFloat
	// kindBytes is also used for text; the column's type decides on loading.
	kindBytes
	kindNull
)

func cellOf(value any) (cell, error) {
	switch v := value.(type) {
	case int64:
		return cell{Kind: kindInt, Int: v}, nil
	case float64:
		return cell{Kind: kindFloat, Float: v}, nil
	case string:
		return cell{Kind: kindBytes, Bytes: []byte(v)}, nil
	case []byte:
		return cell{Kind: kindBytes, Bytes: v}, nil
	case nil:
		return cell{Kind: kindNull}, nil
	}
	return cell{}, fmt.Errorf("a backup cannot hold a value of type %T", value)
}

func (c cell) sizeBytes() int { return 8 + len(c.Bytes) }

func (c cell) value() any {
	switch {
	case c.Kind == kindInt:
		return c.Int
	case c.Kind == kindFloat:
		return c.Float
	case c.Kind == kindNull:
		return nil
	case c.Bytes == nil: // drivers would take it for NULL
		return []byte{}
	}
	return c.Bytes
}

func (b *block) values() []any {
	values := make([]any, len(b.Cells))
	for i, c := range b.Cells {
		values[i] = c.value()
	}
	return values
}

var columnName = regexp.MustCompile(`^[a-z_][a-z0-9_]*$`)

// valid allows only plain column names, since they go into SQL statements.
func (b *block) valid() bool {
	odd := func(column string) bool { return !columnName.MatchString(column) }
	return len(b.Columns) > 0 && len(b.Cells)%len(b.Columns) == 0 && !slices.ContainsFunc(b.Columns, odd)
}
