package cache

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/redrain/redrain/cache/internal/segfile"
)

const (
	askAgainAfter = 250 * time.Millisecond
	maxOfferBytes = 64 << 20
	partialName   = "fetching"
	fetchesAtOnce = 4
	// stallTimeout ends a transfer that has stopped moving.
	stallTimeout = 10 * time.Second
)

// Follow names the nodes whose generations a cache takes, in place of building
// its own. They may be followers too.
//
// The cache keeps a long poll open at every source, and takes the newest offer.
// It fetches the segments that it lacks, four at a time, and checks each against
// its hash as it arrives. A transfer that breaks, or stalls for 10 s, resumes
// from the same byte at the next source or after a restart. The swap waits for all.
type Follow struct {
	// Sources are the addresses of their [Cache.Source] routes.
	Sources []string
	// Client carries whatever those routes ask for.
	Client *http.Client
}

// follower is the only part of a cache that follows. It watches all sources at
// once, so that one which answers but has fallen behind delays nothing.
type follower struct {
	Follow
	partialDir string

	mu      sync.Mutex
	replies []reply // by source
	// taken is the last generation that was fetched; none older is ever taken.
	taken offerID
}

// reply is what a source said last.
type reply struct {
	offer offer
	err   error
}

func (*follower) Name() string { return "followed" }

func (f *follower) Revision(ctx context.Context) (string, error) {
	o, source, err := f.best()
	if source < 0 && err == nil { // no source has replied yet
		f.listenToAny(ctx)
		o, _, err = f.best()
	}
	return o.revision(), err
}

// Build fetches the missing segments of the best offer. They stay in a folder of
// their own until all are verified, so that neither a failure nor a restart loses any.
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
	f.taken = o.offerID
	return o.revision(), nil
}

// resume recalls the generation that an earlier run took, if any.
func (f *follower) resume(revision string) {
	f.replies = make([]reply, len(f.Sources))
	if json.Unmarshal([]byte(revision), &f.taken) != nil {
		f.taken = offerID{}
	}
}

// watch keeps a long poll open at one source, and notifies wake of each reply.
func (f *follower) watch(ctx context.Context, source int, wake chan<- struct{}) {
	for ctx.Err() == nil {
		f.mu.Lock()
		known := f.replies[source].offer.Digest
		f.mu.Unlock()
		offered := f.listen(ctx, source, known)
		if notify(wake); !offered {
			select {
			case <-time.After(askAgainAfter):
			case <-ctx.Done():
			}
		}
	}
}

// listen makes one long poll, and records the reply.
func (f *follower) listen(ctx context.Context, source int, known string) (offered bool) {
	o, err := f.ask(ctx, f.Sources[source]+"/generation?known="+known)
	if o.Digest == "" && err == nil || ctx.Err() != nil {
		return false
	}
	if err != nil {
		err = fmt.Errorf("source %d: %w", source+1, err)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.replies[source].offer.Digest == known { // or else another poll was answered meanwhile
		f.replies[source] = reply{o, err}
	}
	return err == nil
}

// listenToAny returns with the first offer, so that a silent source does not delay a start.
func (f *follower) listenToAny(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var asking sync.WaitGroup
	for source := range f.Sources {
		asking.Go(func() {
			if f.listen(ctx, source, "") {
				cancel()
			}
		})
	}
	asking.Wait()
}

// ask returns a zero offer if the source has nothing new.
func (f *follower) ask(ctx context.Context, url string) (o offer, err error) {
	ctx, cancel := context.WithTimeout(ctx, longPoll+stallTimeout)
	defer cancel()
	response, err := f.get(ctx, url, nil)
	if err != nil {
		return o, err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusNoContent {
		return o, nil
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, maxOfferBytes)).Decode(&o); err != nil || !isHash(o.Digest) {
		return offer{}, errors.New("its answer is no generation; check that it is a redrain node")
	}
	return o, nil
}

func (f *follower) get(ctx context.Context, url string, header http.Header) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	maps.Copy(request.Header, header)
	response, err := f.Client.Do(request)
	if err != nil || response.StatusCode < http.StatusMultipleChoices {
		return response, err
	}
	defer response.Body.Close()
	why, err := io.ReadAll(io.LimitReader(response.Body, 200))
	return nil, errors.Join(fmt.Errorf("it answered %d %q", response.StatusCode, bytes.TrimSpace(why)), err)
}

// best returns the newest offer that is not behind what was taken, and its source.
func (f *follower) best() (chosen offer, source int, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	source = -1
	for i, h := range f.replies {
		switch o := h.offer; {
		case o.Digest == "":
			err = errors.Join(err, h.err)
		case !o.Version.covers(f.taken.Version):
			err = errors.Join(err, fmt.Errorf("source %d: its generation is older than this node's", i+1))
		case source < 0 || o.Version.covers(chosen.Version) && (!chosen.Version.covers(o.Version) || o.Digest == f.taken.Digest):
			chosen, source = o, i
		}
	}
	if source >= 0 {
		err = nil
	}
	return chosen, source, err
}

// fetchAll turns to the next source when one fails, and resumes where that one stopped.
func (f *follower) fetchAll(ctx context.Context, first int, sizes map[string]int64) error {
	if err := f.keepPartials(sizes); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(fetchesAtOnce)
	var working atomic.Int64 // the last source that worked, so that a silent one stalls only the first segments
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

// keepPartials deletes the unfinished transfers that are no longer wanted.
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
		if _, err := io.CopyN(io.Discard, stallReader{response.Body, stalled}, info.Size()); err != nil {
			return err
		}
	}
	return segfile.Verify(ctx, stallReader{io.MultiReader(have, io.TeeReader(response.Body, file)), stalled}, size, hash)
}

// stallReader resets a timer at every read.
type stallReader struct {
	io.Reader
	stalled *time.Timer
}

func (m stallReader) Read(p []byte) (int, error) {
	m.stalled.Reset(stallTimeout)
	return m.Reader.Read(p)
}
