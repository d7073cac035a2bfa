package cache

import (
	"context"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// twinPart writes its revision to two segments, which readers must find alike.
type twinPart struct{ revision atomic.Int64 }

func (p *twinPart) Name() string { return "twins" }

func (p *twinPart) Revision(context.Context) (string, error) {
	return strconv.FormatInt(p.revision.Load(), 10), nil
}

func (p *twinPart) Build(_ context.Context, b *Build) (string, error) {
	revision := p.revision.Load()
	// Contents recur, so a file is wanted again just as it is being removed.
	for _, name := range []string{"a", "b"} {
		if err := writeText(b, name, fmt.Sprint(name, revision%3)); err != nil {
			return "", err
		}
	}
	return strconv.FormatInt(revision, 10), nil
}

func TestThousandsOfSwapsUnderReaders(t *testing.T) {
	t.Parallel()
	swaps := uint64(2000)
	if testing.Short() {
		swaps = 50
	}
	twins := &twinPart{}
	r := openRig(t, t.TempDir(), twins, newTextPart("c", "steady"))
	r.refresh()
	r.run()
	ctx, stop := context.WithCancel(t.Context())
	var readers sync.WaitGroup
	defer readers.Wait()
	defer stop()
	for range 4 {
		readers.Go(func() {
			for ctx.Err() == nil && readOnce(t, r) {
				time.Sleep(10 * time.Microsecond) // leaves the builder a core
			}
		})
	}
	for range swaps {
		twins.revision.Add(1)
		r.refresh()
	}
	r.waitForDrain()
	r.wantSegments(3, 3)
	if got := r.Status().Generation; got != swaps+1 {
		t.Errorf("generation %d, want %d", got, swaps+1)
	}
}

// readOnce would fault, and end the test, on an unmapped byte.
func readOnce(t *testing.T, r *rig) bool {
	lease, ok := r.Acquire()
	if !ok {
		t.Error("no generation during a swap")
		return false
	}
	defer lease.Release()
	want := fmt.Sprintf("a%d b%[1]d steady", (lease.View().Number()-1)%3)
	for range 20 {
		if got := textOf(lease.View()); got != want {
			t.Errorf("read %q, want %q", got, want)
			return false
		}
		runtime.Gosched()
	}
	return true
}

func TestALeaseKeepsItsGenerationAndHoldsBackAThird(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		a := newTextPart("a", "one")
		r := openRig(t, t.TempDir(), a, newTextPart("b", "shared"))
		r.run()
		lease, _ := r.Acquire()
		a.set("two")
		time.Sleep(time.Second)
		r.wantSegments(3, 3)
		a.set("three")
		time.Sleep(time.Second)
		r.wantText("two shared")
		if got := textOf(lease.View()); got != "one shared" {
			t.Errorf("the lease shows %q", got)
		}
		lease.Release()
		synctest.Wait()
		r.wantText("three shared")
		r.wantSegments(2, 2)
	})
}

func TestCloseWaitsForLeases(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		r := openRig(t, t.TempDir(), newTextPart("a", "one"))
		r.run()
		lease, _ := r.Acquire()
		closed := make(chan error, 1)
		go func() { closed <- r.Close() }()
		synctest.Wait()
		r.wantText(nothing)
		if len(closed) > 0 || textOf(lease.View()) != "one" {
			t.Error("Close did not wait")
		}
		lease.Release()
		must(t, <-closed)
		r.wantSegments(1, 0)
		if err := r.Refresh(t.Context()); err == nil || !strings.Contains(err.Error(), "closed") {
			t.Errorf("Refresh after Close = %v", err)
		}
		must(t, r.Run(t.Context()))
	})
}

func TestAcquireDoesNotAllocate(t *testing.T) {
	r := openRig(t, t.TempDir(), newTextPart("a", "one"))
	r.refresh()
	if n := testing.AllocsPerRun(100, func() { lease, _ := r.Acquire(); lease.Release() }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkAcquire(b *testing.B) {
	r := openRig(b, b.TempDir(), newTextPart("a", "one"))
	r.refresh()
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			lease, _ := r.Acquire()
			lease.Release()
		}
	})
}

func BenchmarkSmallEditBeside5000Segments(b *testing.B) {
	small, large := newTextPart("small", ""), newTextPart("large", "")
	large.hook = func(_ context.Context, build *Build) (err error) {
		for i := 0; i < 5000 && err == nil; i++ {
			err = writeText(build, fmt.Sprint("set/", i), fmt.Sprint(i))
		}
		return err
	}
	r := openRig(b, b.TempDir(), small, large)
	r.refresh()
	for i := 0; b.Loop(); i++ {
		small.set(fmt.Sprint("edit ", i))
		must(b, r.poll(b.Context(), r.parts[0]))
	}
}
