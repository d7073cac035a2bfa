package cache

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// versionOf reads the segment "a", whose text is "epoch.counter".
func versionOf(g, _ *Generation) Version {
	v := Version{Counters: []int64{0}}
	_, _ = fmt.Sscanf(textOf(g), "%d.%d", &v.Epoch, &v.Counters[0])
	return v
}

// source is a running cache with its routes on loopback.
type source struct {
	*rig
	url string
	// meddle, if set, stands between a segment's route and its follower.
	meddle atomic.Pointer[func(http.ResponseWriter) http.ResponseWriter]

	mu      sync.Mutex
	fetches []string // their ranges
}

func serveCache(t testing.TB, dir string, parts []Part, follow ...*source) *source {
	s := &source{rig: &rig{t: t, dir: dir}}
	options := Options[*Generation]{Dir: dir, Parts: parts, Load: loadGeneration, Version: versionOf, Logger: slog.New(slog.NewTextHandler(s.rig, nil))}
	for _, upstream := range follow {
		options.Follow.Sources = append(options.Follow.Sources, upstream.url)
	}
	var err error
	s.Cache, err = Open(options)
	must(t, err)
	routes := s.Source()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/segments/") {
			s.mu.Lock()
			s.fetches = append(s.fetches, r.Header.Get("Range"))
			s.mu.Unlock()
			if meddle := s.meddle.Load(); meddle != nil {
				w = (*meddle)(w)
			}
		}
		routes.ServeHTTP(w, r)
	}))
	s.url = server.URL
	t.Cleanup(func() {
		must(t, s.Close())
		server.CloseClientConnections()
		server.Close()
	})
	s.run()
	return s
}

func builder(t testing.TB, a *textPart, b string) *source {
	s := serveCache(t, t.TempDir(), []Part{a, newTextPart("b", b)})
	s.refresh()
	return s
}

func (s *source) await(what string, holds func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("gave up waiting for %s: %+v", what, s.Status())
		}
	}
}

func (s *source) awaitText(want string) {
	s.t.Helper()
	s.await(want, func() bool {
		lease, ok := s.Acquire()
		defer lease.Release()
		return ok && textOf(lease.View()) == want
	})
}

func (s *source) awaitFailure(cause string) {
	s.t.Helper()
	s.await(cause, func() bool { return strings.Contains(s.Status().Parts[0].Error, cause) })
}

func (s *source) asked() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.fetches)
}

type meddler struct {
	http.ResponseWriter
	write func([]byte)
}

func (m meddler) Write(p []byte) (int, error) { m.write(p); return len(p), nil }

func TestAChainFetchesOnlyWhatItLacks(t *testing.T) {
	t.Parallel()
	a := newTextPart("a", "1.1")
	head := builder(t, a, "big")
	middle := serveCache(t, t.TempDir(), nil, head)
	tail := serveCache(t, t.TempDir(), nil, middle)
	tail.awaitText("1.1 big")
	a.set("1.2")
	tail.awaitText("1.2 big")
	if len(head.asked()) != 3 || len(middle.asked()) != 3 {
		t.Errorf("%d and %d segments were fetched, want 3 each", len(head.asked()), len(middle.asked()))
	}
	tail.refresh()
	tail.waitForDrain()
	tail.wantSegments(2, 2)

	must(t, os.Remove(tail.pathOf("b")))
	tail.await("a second fetch of the deleted file", func() bool { return len(middle.asked()) == 4 })
}

func TestABrokenTransferGoesOnAtTheNextSourceOrAfterARestart(t *testing.T) {
	t.Parallel()
	big := strings.Repeat("x", 300_000)
	first, second := builder(t, newTextPart("a", "1.1"), big), builder(t, newTextPart("a", "1.1"), big)
	var sent atomic.Int64
	first.meddle.Store(new(func(w http.ResponseWriter) http.ResponseWriter {
		return meddler{w, func(p []byte) {
			if len(p) > 1000 && sent.Add(1) > 2 {
				w.(http.Flusher).Flush()
				panic(http.ErrAbortHandler)
			}
			_, _ = w.Write(p)
		}}
	}))
	dir := t.TempDir()
	cut := serveCache(t, dir, nil, first)
	cut.awaitFailure("fetch")
	cut.wantText(nothing)
	must(t, cut.Close())

	serveCache(t, dir, nil, first, second).awaitText("1.1 " + big[:20])
	if got := second.asked(); !slices.Contains(got, "bytes=65536-") {
		t.Errorf("the second source was asked for %q, want the rest of the large segment", got)
	}
}

func TestWhatIsDamagedOnTheWayIsNeverServed(t *testing.T) {
	t.Parallel()
	a := newTextPart("a", "1.1")
	head := builder(t, a, "b")
	tail := serveCache(t, t.TempDir(), nil, head)
	tail.awaitText("1.1 b")
	head.meddle.Store(new(func(w http.ResponseWriter) http.ResponseWriter {
		return meddler{w, func(p []byte) { _, _ = io.WriteString(w, strings.Replace(string(p), "1.2", "1.9", 1)) }}
	}))
	a.set("1.2")
	tail.awaitFailure("checksum")
	tail.wantText("1.1 b")
	head.meddle.Store(nil)
	tail.awaitText("1.2 b")
}

func TestAFollowerNeverStepsBackWithinAnEpoch(t *testing.T) {
	t.Parallel()
	ahead, behind := newTextPart("a", "1.5"), newTextPart("a", "1.3")
	lost, lagging := builder(t, ahead, "b"), builder(t, behind, "b")
	dir := t.TempDir()
	tail := serveCache(t, dir, nil, lagging, lost)
	tail.awaitText("1.5 b")
	must(t, tail.Close())

	tail = serveCache(t, dir, nil, lagging)
	tail.wantText("1.5 b")
	tail.awaitFailure("older than this node's")
	tail.wantText("1.5 b")
	behind.set("2.1")
	tail.awaitText("2.1 b")
	must(t, tail.Close())

	ahead.set("1.9")
	lost.awaitText("1.9 b")
	tail = serveCache(t, dir, nil, lost, &source{url: lost.url + "/nowhere"})
	tail.awaitFailure("404")
	tail.wantText("2.1 b")
}

// BenchmarkSyncGigabyte holds a follower's time against curl's for the same file.
func BenchmarkSyncGigabyte(b *testing.B) {
	head := builder(b, newTextPart("a", "1.1"), strings.Repeat("0123456789abcdef", 1<<26))
	var syncing, copying time.Duration
	for b.Loop() {
		dir, start := b.TempDir(), time.Now()
		must(b, exec.Command("curl", "-sSfo", filepath.Join(dir, "copy"), head.url+"/segments/"+strings.TrimSuffix(filepath.Base(head.pathOf("b")), segmentSuffix)).Run())
		copying += time.Since(start)
		must(b, os.Remove(filepath.Join(dir, "copy")))

		start = time.Now()
		tail := serveCache(b, dir, nil, head)
		tail.awaitText("1.1 0123456789abcdef0123")
		syncing += time.Since(start)
		must(b, tail.Close())
		must(b, os.RemoveAll(dir))
	}
	b.ReportMetric(syncing.Seconds()/float64(b.N), "s/sync")
	b.ReportMetric(float64(syncing)/float64(copying), "x-curl")
}

func TestASilentSourceHoldsUpNoStart(t *testing.T) {
	t.Parallel()
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	defer silent.Close()
	f := &follower{Follow: Follow{Sources: []string{silent.URL, builder(t, newTextPart("a", "1.1"), "b").url}, Client: http.DefaultClient}}
	f.resume("")
	ctx, cancel := context.WithTimeout(t.Context(), longPoll)
	defer cancel()
	revision, err := f.Revision(ctx)
	must(t, err)
	if revision == (offerID{}).revision() || ctx.Err() != nil {
		t.Errorf("got %s after %v", revision, ctx.Err())
	}
}

func TestAFailedSourceIsNotAskedForEverySegment(t *testing.T) {
	t.Parallel()
	var parts []Part
	for i := range 3 * fetchesAtOnce {
		parts = append(parts, newTextPart(string(rune('a'+i)), fmt.Sprint("1.", i)))
	}
	full, empty := serveCache(t, t.TempDir(), parts), builder(t, newTextPart("a", "0.0"), "b")
	full.refresh()
	o, _ := full.currentOffer()
	sizes := map[string]int64{}
	for _, segment := range o.Segments {
		sizes[segment.Hash] = segment.SizeBytes
	}
	f := &follower{Follow: Follow{Sources: []string{empty.url, full.url}, Client: http.DefaultClient}, partialDir: t.TempDir()}
	must(t, f.fetchAll(t.Context(), 0, sizes))
	if wasted := len(empty.asked()); wasted > fetchesAtOnce || len(full.asked()) != len(parts) {
		t.Errorf("the failed source was asked %d times, and the other %d", wasted, len(full.asked()))
	}
}
