package cache

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/redrain/redrain/cache/internal/segfile"
)

const (
	partialName   = "fetching"
	fetchesAtOnce = 4
	// stallTimeout ends a transfer that has stopped moving.
	stallTimeout = 10 * time.Second
)

// Build fetches the segments of the best offer that this node lacks. They wait
// in a folder of their own until all are there and verified, so that neither a
// failure nor a restart loses what has arrived.
func (f *follower) Build(ctx context.Context, b *Build) (revision string, err error) {
	o, source, err := f.best()
	if source < 0 {
		return "", cmp.Or(err, errors.New("no source has answered"))
	}
	lacking := map[string]int64{}
	for _, segment := range o.Segments {
		if !isHash(segment.Hash) {
			return "", fmt.Errorf("source %d offers a segment without a hash", source+1)
		}
		if !b.share(string(segment.Name), segment.Hash) {
			lacking[segment.Hash] = segment.SizeBytes
		}
	}
	if err := f.fetchAll(ctx, source, lacking); err != nil {
		return "", err
	}
	for _, segment := range o.Segments {
		if _, fetched := lacking[segment.Hash]; fetched {
			if err := b.adopt(string(segment.Name), segment.Hash, filepath.Join(f.partialDir, segment.Hash)); err != nil {
				return "", err
			}
		}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.taken = o.stamp
	return o.revision(), nil
}

// share adds a sound segment that is mapped already, under whatever name.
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

// adopt adds a file that has just been verified.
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

// fetchAll turns to the next source when one fails, and goes on where that one stopped.
func (f *follower) fetchAll(ctx context.Context, first int, sizes map[string]int64) error {
	if err := f.keepPartials(sizes); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(fetchesAtOnce)
	var working atomic.Int64 // so that a silent source stalls the first segments, not each one
	working.Store(int64(first))
	for hash, size := range sizes {
		group.Go(func() (failures error) {
			first := int(working.Load())
			for i := range f.Sources {
				source := (first + i) % len(f.Sources)
				err := f.fetch(ctx, f.Sources[source]+"/segments/"+hash, hash, size)
				if err == nil {
					working.Store(int64(source))
					return nil
				}
				failures = errors.Join(failures, fmt.Errorf("fetch %.12s from source %d: %w", hash, source+1, err))
			}
			return failures
		})
	}
	return group.Wait()
}

func (f *follower) keepPartials(wanted map[string]int64) error {
	if err := os.MkdirAll(f.partialDir, 0o750); err != nil {
		return err
	}
	entries, err := os.ReadDir(f.partialDir)
	for _, entry := range entries {
		if _, ok := wanted[entry.Name()]; !ok {
			err = errors.Join(err, os.Remove(filepath.Join(f.partialDir, entry.Name())))
		}
	}
	return err
}

// fetch completes one file, and verifies it as it arrives.
func (f *follower) fetch(ctx context.Context, url, hash string, size int64) error {
	file, err := os.OpenFile(filepath.Join(f.partialDir, hash), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	if err = f.complete(ctx, file, url, hash, size); errors.Is(err, segfile.ErrChecksum) {
		return errors.Join(err, file.Close(), os.Remove(file.Name()))
	}
	return errors.Join(err, file.Sync(), file.Close())
}

func (f *follower) complete(ctx context.Context, file *os.File, url, hash string, size int64) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	have := io.NewSectionReader(file, 0, info.Size())
	switch {
	case info.Size() > size || size < segfile.LeastBytes:
		return segfile.ErrChecksum
	case info.Size() == size:
		return segfile.Verify(ctx, have, size, hash)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stalled := time.AfterFunc(stallTimeout, cancel)
	defer stalled.Stop()
	response, err := f.get(ctx, url, http.Header{"Range": {fmt.Sprintf("bytes=%d-", info.Size())}})
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusPartialContent { // a proxy may have dropped the range
		if _, err := io.CopyN(io.Discard, moving{response.Body, stalled}, info.Size()); err != nil {
			return err
		}
	}
	return segfile.Verify(ctx, moving{io.MultiReader(have, io.TeeReader(response.Body, file)), stalled}, size, hash)
}

// moving puts a timer off for as long as bytes come.
type moving struct {
	io.Reader
	stalled *time.Timer
}

func (m moving) Read(p []byte) (int, error) {
	m.stalled.Reset(stallTimeout)
	return m.Reader.Read(p)
}
