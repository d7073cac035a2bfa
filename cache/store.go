package cache

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/edsrzf/mmap-go"
	"github.com/gofrs/flock"
)

const (
	segmentSuffix = ".seg"
	scratchName   = "building"
)

// store owns the segment files of a folder. It maps each once, however many
// generations hold it, and removes it when the last releases it.
type store struct {
	dir    string
	logger *slog.Logger

	mu        sync.Mutex
	mapped    map[string]*Segment // by hash
	keepFiles bool                // set for closing, so that the next start finds them
}

func (s *store) path(hash string) string { return filepath.Join(s.dir, hash+segmentSuffix) }

func (s *store) scratch() string { return filepath.Join(s.dir, scratchName) }

// share holds the segment with this hash, if one is mapped.
func (s *store) share(hash string) (*Segment, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	segment, ok := s.mapped[hash]
	if ok {
		segment.holders++
	}
	return segment, ok
}

// hold adds a holder to a segment that already has one.
func (s *store) hold(segment *Segment) {
	s.mu.Lock()
	defer s.mu.Unlock()
	segment.holders++
}

// install holds the segment with this hash. Unless an intact one is mapped, it
// first moves the file at from into place, if it is not there already.
func (s *store) install(from, hash string) (*Segment, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	segment, ok := s.mapped[hash]
	if !ok || segment.damaged() {
		var err error
		if from != s.path(hash) {
			if err = replaceFile(from, s.path(hash), s.scratch()); err != nil {
				return nil, err
			}
		}
		if segment, err = openSegment(s.path(hash), hash); err != nil {
			return nil, err
		}
		s.mapped[hash] = segment
	}
	segment.holders++
	return segment, nil
}

func (s *store) release(segment *Segment) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if segment.holders--; segment.holders > 0 {
		return
	}
	err := unmap(segment.data)
	if s.mapped[segment.hash] == segment { // or else a repaired copy has taken over the file
		delete(s.mapped, segment.hash)
		if !s.keepFiles {
			err = errors.Join(err, os.Remove(segment.path))
		}
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.logger.Warn("cannot remove an old segment; the next start tries again", "error", err)
	}
}

func (s *store) stopRemoving() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.keepFiles = true
}

// sweep removes what a crash left behind, and nothing that is not the cache's.
func (s *store) sweep() error {
	entries, err := os.ReadDir(s.dir)
	for _, entry := range entries {
		hash, ok := strings.CutSuffix(entry.Name(), segmentSuffix)
		if ok && isHash(hash) && s.mapped[hash] == nil {
			err = errors.Join(err, os.RemoveAll(s.path(hash)))
		}
	}
	return errors.Join(err, os.RemoveAll(s.scratch()), os.MkdirAll(s.scratch(), 0o750))
}

func isHash(text string) bool {
	return len(text) == 64 && strings.Trim(text, "0123456789abcdef") == ""
}

// mapFile maps a whole file for reading and keeps no descriptor open.
func mapFile(path string) (mmap.MMap, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil || info.Size() == 0 { // an empty file cannot be mapped
		return nil, errors.Join(err, file.Close())
	}
	data, err := mmap.Map(file, mmap.RDONLY, 0)
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, errors.Join(fmt.Errorf("map %s: %w", path, err), unmap(data))
	}
	return data, nil
}

func unmap(data mmap.MMap) error {
	if len(data) == 0 {
		return nil
	}
	return data.Unmap()
}

// replaceFile renames a file over one that may be mapped. Windows lets such a
// file be moved but not replaced, so there it goes to a folder that is swept later.
func replaceFile(from, to, aside string) error {
	err := os.Rename(from, to)
	if err != nil && runtime.GOOS == "windows" && os.Rename(to, filepath.Join(aside, rand.Text())) == nil {
		return os.Rename(from, to)
	}
	return err
}

// syncFolder makes the renames in a folder durable.
func syncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil // a folder cannot be synced there
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

// folderLock keeps a second server out of a folder.
type folderLock struct {
	mu   sync.Mutex
	file *flock.Flock
}

func lockFolder(dir string) (*folderLock, error) {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return nil, fmt.Errorf("create the segment folder: %w", err)
	}
	file := flock.New(filepath.Join(dir, "lock"))
	locked, err := file.TryLock()
	if err != nil {
		return nil, fmt.Errorf("lock the segment folder %s: %w", dir, err)
	}
	if !locked {
		return nil, fmt.Errorf("another server is using %s: stop it, or give this one a folder of its own", dir)
	}
	return &folderLock{file: file}, nil
}

// renew locks the folder again after someone has emptied it.
func (l *folderLock) renew() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, err := os.Stat(l.file.Path()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	next, err := lockFolder(filepath.Dir(l.file.Path()))
	if err != nil {
		return err
	}
	old := l.file
	l.file = next.file
	return old.Unlock()
}

func (l *folderLock) release() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.file.Unlock()
}
