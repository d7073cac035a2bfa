package cache

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/edsrzf/mmap-go"

	"github.com/redrain/redrain/cache/internal/segfile"
)

// rereadAfter bounds how long damage that changes neither size nor time goes unnoticed.
const rereadAfter = time.Hour

// Segment is an immutable, mapped file of named sections. Its bytes are
// read-only, and live only as long as the lease or the build that gave it.
type Segment struct {
	path, hash string
	data       mmap.MMap
	sections   map[string][]byte
	holders    int // guarded by the store

	checking sync.Mutex
	readAt   time.Time   // when the file was last checked against its hash
	modified time.Time   // its modification time then
	lost     atomic.Bool // the file is gone or was written to, but the mapping is good
	corrupt  atomic.Bool // the mapping is not to be trusted
}

// Section returns a section's bytes, which start at a multiple of 8, or nil.
func (s *Segment) Section(name string) []byte { return s.sections[name] }

// Hash is the SHA-256 of the content, in hexadecimal.
func (s *Segment) Hash() string { return s.hash }

// Size is the file's size in bytes.
func (s *Segment) Size() int64 { return int64(len(s.data)) }

// openSegment maps a file and checks its header, but not its body.
func openSegment(path, hash string) (*Segment, error) {
	data, err := mapFile(path)
	if err != nil {
		return nil, err
	}
	segment := &Segment{path: path, hash: hash, data: data}
	err = Guard(func() (err error) {
		var claimed string
		if segment.sections, claimed, err = segfile.Parse(data); err == nil && claimed != hash {
			return errors.New("the file holds another segment")
		}
		return err
	})
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), unmap(data))
	}
	return segment, nil
}

func (s *Segment) damaged() bool { return s.lost.Load() || s.corrupt.Load() }

// check marks the segment if its file is damaged. It hashes a file that is new,
// touched or due. It avoids the mapping, where a truncated file would fault.
func (s *Segment) check(ctx context.Context) error {
	s.checking.Lock()
	defer s.checking.Unlock()
	if s.damaged() {
		return fmt.Errorf("%s is damaged", s.path)
	}
	info, err := os.Stat(s.path)
	if err != nil {
		s.lost.Store(errors.Is(err, fs.ErrNotExist))
		return err
	}
	if info.Size() != s.Size() {
		s.corrupt.Store(true)
		return fmt.Errorf("%s has %d bytes instead of %d", s.path, info.Size(), s.Size())
	}
	touched := !s.readAt.IsZero() && !info.ModTime().Equal(s.modified)
	if !touched && time.Since(s.readAt) < rereadAfter {
		return nil
	}
	if err := s.verify(ctx, info.ModTime()); err != nil || !touched {
		return err
	}
	// It is intact now, but a view or a build may have read it while it was not.
	s.lost.Store(true)
	return fmt.Errorf("%s was written to while it was mapped", s.path)
}

// trust records that the file was hashed while it was fetched, which saves reading it again.
func (s *Segment) trust() error {
	s.checking.Lock()
	defer s.checking.Unlock()
	info, err := os.Stat(s.path)
	if err == nil {
		s.modified, s.readAt = info.ModTime(), time.Now()
	}
	return err
}

func (s *Segment) verify(ctx context.Context, modified time.Time) error {
	file, err := os.Open(s.path)
	if err != nil {
		return err
	}
	if err := segfile.Verify(ctx, file, s.Size(), s.hash); err != nil {
		s.corrupt.Store(ctx.Err() == nil)
		return errors.Join(fmt.Errorf("%s: %w", s.path, err), file.Close())
	}
	s.modified, s.readAt = modified, time.Now()
	return file.Close()
}
