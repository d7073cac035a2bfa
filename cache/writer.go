package cache

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/sync/errgroup"

	"github.com/redrain/redrain/cache/internal/segfile"
)

// SegmentWriter streams a new segment to disk, one section after another.
// It is for one goroutine; a build may have many.
type SegmentWriter struct {
	build     *Build
	name      string
	file      *syncingFile
	out       *segfile.Writer
	openTable *TableWriter
}

// Section ends the current section and starts another. The writer is buffered,
// and Finish repeats its first error. Names that start with "table." are taken.
func (w *SegmentWriter) Section(name string) io.Writer { return w.out.Section(name) }

// Finish makes the segment durable, reads it back, and adds it to the build.
// The segment is mapped, and can be read for the rest of the build.
func (w *SegmentWriter) Finish() (*Segment, error) {
	segment, err := w.finish()
	if err != nil {
		return nil, fmt.Errorf("write segment %q: %w", w.name, err)
	}
	w.build.add(w.name, segment)
	return segment, nil
}

func (w *SegmentWriter) finish() (*Segment, error) {
	if w.openTable != nil {
		if err := w.openTable.Close(); err != nil {
			return nil, err
		}
	}
	hash, err := w.out.Finish()
	if err != nil {
		return nil, err
	}
	store, unchanged := w.build.store, false
	if existing, ok := store.share(hash); ok {
		defer store.release(existing)
		unchanged = existing.check(w.build.ctx) == nil
	}
	if !unchanged { // or else install keeps the existing file, and this one needs no sync
		err = w.file.Sync()
	}
	if err := errors.Join(err, w.file.Close()); err != nil {
		return nil, err
	}
	segment, err := store.install(w.file.Name(), hash)
	if err != nil {
		return nil, err
	}
	if err := segment.check(w.build.ctx); err != nil {
		store.release(segment)
		return nil, err
	}
	return segment, nil
}

const syncEveryBytes = 32 << 20

// syncingFile syncs while it is written. The disk then works during the build
// and not after it, and the ledger's syncs never queue behind gigabytes.
type syncingFile struct {
	*os.File
	unsynced int
	syncing  errgroup.Group
}

func (f *syncingFile) Write(p []byte) (int, error) {
	if f.unsynced += len(p); f.unsynced > syncEveryBytes {
		if err := f.syncing.Wait(); err != nil {
			return 0, err
		}
		f.unsynced = 0
		f.syncing.Go(f.File.Sync)
	}
	return f.File.Write(p)
}

// Sync also reports an earlier sync's failure, which the system reports only once.
func (f *syncingFile) Sync() error { return cmp.Or(f.syncing.Wait(), f.File.Sync()) }
