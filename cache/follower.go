package cache

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"sync"
	"time"
)

const (
	askAgainAfter = 250 * time.Millisecond
	maxOfferBytes = 64 << 20
)

// Follow names the nodes whose generations a cache takes, in place of building its own.
type Follow struct {
	// Sources are the addresses of their [Cache.Source] routes.
	Sources []string
	// Client carries whatever those routes ask for.
	Client *http.Client
}

// follower is the one part of a cache that follows. It watches all sources at
// once, so that one which answers but has fallen behind holds nobody up.
type follower struct {
	Follow
	partialDir string

	mu    sync.Mutex
	heard []hearing // by source
	// taken is the last generation that was fetched; none older is ever taken.
	taken stamp
}

// hearing is what a source said last.
type hearing struct {
	offer offer
	err   error
}

func (*follower) Name() string { return "followed" }

// resume recalls the generation that an earlier run took, if any.
func (f *follower) resume(revision string) {
	f.heard = make([]hearing, len(f.Sources))
	if json.Unmarshal([]byte(revision), &f.taken) != nil {
		f.taken = stamp{}
	}
}

// watch keeps a long poll open at one source, and calls wake when it has news.
func (f *follower) watch(ctx context.Context, source int, wake func()) {
	for ctx.Err() == nil {
		f.mu.Lock()
		known := f.heard[source].offer.Digest
		f.mu.Unlock()
		news := f.listen(ctx, source, known)
		if wake(); !news {
			select {
			case <-time.After(askAgainAfter):
			case <-ctx.Done():
			}
		}
	}
}

func (f *follower) listen(ctx context.Context, source int, known string) (news bool) {
	o, err := f.ask(ctx, f.Sources[source]+"/generation?known="+known)
	if o.Digest == "" && err == nil || ctx.Err() != nil {
		return false
	}
	if err != nil {
		err = fmt.Errorf("source %d: %w", source+1, err)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.heard[source].offer.Digest == known { // or else another question was answered meanwhile
		f.heard[source] = hearing{o, err}
	}
	return err == nil
}

// listenToAny returns with the first offer, so that a silent source holds up no start.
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

// ask returns a zero offer if there was no news.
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
	for i, h := range f.heard {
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

func (f *follower) Revision(ctx context.Context) (string, error) {
	o, source, err := f.best()
	if source < 0 && err == nil { // no source has been heard yet
		f.listenToAny(ctx)
		o, _, err = f.best()
	}
	return o.revision(), err
}

func (s stamp) revision() string {
	text, _ := json.Marshal(s) // only numbers and text go in
	return string(text)
}
