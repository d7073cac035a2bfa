package cache

import (
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

const (
	segmentSuffix = ".seg"
	scratchName   = "building"
)

// store owns the segment files of a folder. It maps each once, however many
// generations hold it, and removes it when the last lets go.
type store struct {
	dir    string
	logger *slog.Logger

	mu        sync.Mutex
	mapped    map[string]*Segment // by hash
	keepFiles bool                // set for closing, so that the next start finds them
}

func (s *store) path(hash string) string { return filepath.Join(s.dir, hash+segmentSuffix) }
func (s *store) scratch() string         { return filepath.Join(s.dir, scratchName) }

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

// install holds the segment with this hash, moving the file at from into its
// place unless a sound one is mapped. A file may be in its place already.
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
	if s.mapped[segment.hash] == segment { // or else the file is its repaired twin's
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
