package cache

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/redrain/redrain/cache/internal/segfile"
)

// Part is one source of segments, such as a catalog or a grid. The cache never
// calls one part from two goroutines at once.
//
// A part whose layout changes must put the layout's version into its revisions
// ("v2:" + number) and its segment names, so that old segments are neither taken
// as current nor kept.
type Part interface {
	// Name identifies the part across restarts.
	Name() string
	// Revision is polled, and must be cheap. Any change starts a build.
	Revision(ctx context.Context) (string, error)
	// Build creates or keeps all of the part's segments, and returns the
	// revision that it really read.
	Build(ctx context.Context, build *Build) (revision string, err error)
}

// Build collects the segments of one part; those neither created nor kept
// are dropped. It is safe for concurrent use until [Part.Build] returns.
type Build struct {
	ctx      context.Context
	store    *store
	dir      string
	previous *output

	mu       sync.Mutex
	names    map[string]bool // created or kept
	borrowed []*Segment      // by Previous
	files    []*os.File
	output   *output
}

// Create starts a segment, which must be finished before the build ends.
// No two segments of a generation have the same name, whatever their parts.
func (b *Build) Create(name string) (*SegmentWriter, error) {
	if err := b.claim(name); err != nil {
		return nil, err
	}
	file, err := b.createTemp()
	if err != nil {
		return nil, err
	}
	out := &syncingFile{File: file}
	return &SegmentWriter{build: b, name: name, file: out, out: segfile.NewWriter(out)}, nil
}

// Previous returns a segment of the part's last build, if it is intact.
// It can be read for the rest of this build.
func (b *Build) Previous(name string) (*Segment, bool) {
	segment, ok := b.previous.segments[name]
	if !ok || segment.check(b.ctx) != nil {
		return nil, false
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.borrowed = append(b.borrowed, segment)
	return segment, true
}

// Keep carries over a segment that [Build.Previous] finds, without copying it.
func (b *Build) Keep(name string) error {
	segment, ok := b.Previous(name)
	if !ok {
		return fmt.Errorf("cannot keep segment %q: the last build left no sound one", name)
	}
	if err := b.claim(name); err != nil {
		return err
	}
	b.store.hold(segment)
	b.add(name, segment)
	return nil
}

// ScratchDir is an empty folder on the segments' disk, removed after the build.
func (b *Build) ScratchDir() string { return filepath.Join(b.dir, "scratch") }

// runBuild builds a part. The caller must release the output.
func runBuild(ctx context.Context, store *store, part Part, previous *output) (*output, error) {
	if err := os.MkdirAll(store.scratch(), 0o750); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(store.scratch(), "")
	if err != nil {
		return nil, err
	}
	b := &Build{ctx: ctx, store: store, dir: dir, previous: previous, names: map[string]bool{}, output: newOutput(store, "")}
	if err := errors.Join(Guard(func() error { return b.run(part) }), b.cleanUp()); err != nil {
		b.output.release()
		return nil, err
	}
	return b.output, nil
}

func (b *Build) run(part Part) (err error) {
	if err := os.Mkdir(b.ScratchDir(), 0o750); err != nil {
		return err
	}
	if b.output.revision, err = part.Build(b.ctx, b); err != nil {
		return err
	}
	for name := range b.names {
		if b.output.segments[name] == nil {
			return fmt.Errorf("segment %q was created but not finished", name)
		}
	}
	if err := b.checkSources(); err != nil {
		return err
	}
	return syncFolder(b.store.dir)
}

// checkSources refuses a build that may have read damaged bytes. Its output
// would have a good checksum, and so never be rebuilt.
func (b *Build) checkSources() error {
	for _, segment := range slices.AppendSeq(b.borrowed, maps.Values(b.output.segments)) {
		if err := segment.check(b.ctx); err != nil {
			return fmt.Errorf("a segment changed under the build: %w", err)
		}
	}
	return nil
}

func (b *Build) claim(name string) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.names[name] {
		return fmt.Errorf("segment %q is already in this build", name)
	}
	b.names[name] = true
	return nil
}

func (b *Build) add(name string, segment *Segment) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.output.segments[name] = segment
}

// createTemp returns a file that is closed and removed when the build ends.
func (b *Build) createTemp() (*os.File, error) {
	file, err := os.CreateTemp(b.dir, "*.tmp")
	if err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.files = append(b.files, file)
	return file, nil
}

func (b *Build) cleanUp() (err error) {
	for _, file := range b.files {
		if closing := file.Close(); !errors.Is(closing, os.ErrClosed) {
			err = errors.Join(err, closing)
		}
	}
	return errors.Join(err, os.RemoveAll(b.dir))
}

// share adds an intact segment that is mapped already, under any name.
func (b *Build) share(name, hash string) bool {
	segment, ok := b.store.share(hash)
	if ok && (segment.check(b.ctx) != nil || b.claim(name) != nil) {
		b.store.release(segment)
		return false
	}
	if ok {
		b.add(name, segment)
	}
	return ok
}

// adopt adds a fetched file whose hash has just been checked.
func (b *Build) adopt(name, hash, path string) error {
	if err := b.claim(name); err != nil {
		return err
	}
	segment, err := b.store.install(path, hash)
	if err != nil {
		return err
	}
	b.add(name, segment)
	return segment.trust()
}
