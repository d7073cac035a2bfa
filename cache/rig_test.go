package cache

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// textPart writes its text to a segment of its own name.
type textPart struct {
	name   string
	builds atomic.Int64

	mu             sync.Mutex
	revision, text string
	down           error                               // fails the poll
	hook           func(context.Context, *Build) error // runs after the segment is written
}

func newTextPart(name, text string) *textPart {
	return &textPart{name: name, revision: text, text: text}
}

func (p *textPart) change(edit func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	edit()
}

func (p *textPart) set(text string) { p.change(func() { p.revision, p.text = text, text }) }
func (p *textPart) Name() string    { return p.name }

func (p *textPart) Revision(context.Context) (string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.revision, p.down
}

func (p *textPart) Build(ctx context.Context, b *Build) (string, error) {
	p.mu.Lock()
	revision, text, hook := p.revision, p.text, p.hook
	p.mu.Unlock()
	p.builds.Add(1)
	err := writeText(b, p.name, text)
	if err == nil && hook != nil {
		err = hook(ctx, b)
	}
	return revision, err
}

func writeText(b *Build, name, text string) error {
	w, err := b.Create(name)
	if err != nil {
		return err
	}
	if _, err := io.WriteString(w.Section("text"), text); err != nil {
		return err
	}
	_, err = w.Finish()
	return err
}

var errRefused = errors.New("the text is refused")

func loadGeneration(g, _ *Generation) (*Generation, error) {
	if strings.Contains(textOf(g), "refuse") {
		return nil, errRefused
	}
	return g, nil
}

// textOf joins the beginnings of all segments.
func textOf(g *Generation) string {
	var texts []string
	for _, name := range g.Names() {
		segment, _ := g.Segment(name)
		text := segment.Section("text")
		texts = append(texts, string(text[:min(len(text), 20)]))
	}
	return strings.Join(texts, " ")
}

// rig is a cache that keeps its log.
type rig struct {
	*Cache[*Generation]
	t   testing.TB
	dir string

	mu  sync.Mutex
	log strings.Builder
}

func openRig(t testing.TB, dir string, parts ...Part) *rig {
	t.Helper()
	r := &rig{t: t, dir: dir}
	var err error
	r.Cache, err = Open(Options[*Generation]{Dir: dir, Parts: parts, Load: loadGeneration, Logger: slog.New(slog.NewTextHandler(r, nil))})
	must(t, err)
	t.Cleanup(func() { must(t, r.Close()) })
	return r
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r *rig) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.log.Write(p)
}

func (r *rig) logged(text string) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return strings.Count(r.log.String(), text)
}

// run starts the builder. In a synctest bubble, sleeping then takes no time.
func (r *rig) run() {
	go func() {
		if err := r.Run(r.t.Context()); err != nil {
			r.t.Error(err)
		}
	}()
	time.Sleep(time.Millisecond)
}

func (r *rig) refresh() {
	r.t.Helper()
	must(r.t, r.Refresh(r.t.Context()))
}

const nothing = "(nothing)"

func (r *rig) wantText(want string) {
	r.t.Helper()
	got := nothing
	if lease, ok := r.Acquire(); ok {
		got = textOf(lease.View())
		lease.Release()
	}
	if got != want {
		r.t.Fatalf("serving %q, want %q", got, want)
	}
}

func (r *rig) pathOf(name string) string {
	lease, _ := r.Acquire()
	defer lease.Release()
	segment, _ := lease.View().Segment(name)
	return segment.path
}

func (r *rig) waitForDrain() {
	must(r.t, r.swapping.Acquire(r.t.Context(), 1))
	defer r.swapping.Release(1)
	<-r.drained
}

// wantSegments counts files and, on Linux, mappings. No build may leave anything.
func (r *rig) wantSegments(files, mappings int) {
	r.t.Helper()
	found, err := filepath.Glob(filepath.Join(r.dir, "*"+segmentSuffix))
	must(r.t, err)
	leftovers, err := os.ReadDir(r.store.scratch())
	must(r.t, err)
	if len(found) != files || len(leftovers) > 0 {
		r.t.Errorf("%d segment files, want %d; left over: %v", len(found), files, leftovers)
	}
	if runtime.GOOS == "linux" {
		maps, err := os.ReadFile("/proc/self/maps")
		must(r.t, err)
		if got := strings.Count(string(maps), r.dir); got != mappings {
			r.t.Errorf("%d mappings, want %d", got, mappings)
		}
	}
}
