package cache

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

func TestAQuickPartDoesNotWaitForASlowOne(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		quick, slow := newTextPart("a", "a1"), newTextPart("b", "b1")
		slow.hook = func(context.Context, *Build) error { time.Sleep(time.Minute); return nil }
		r := openRig(t, t.TempDir(), quick, slow)
		r.run()
		r.wantText(nothing)
		time.Sleep(time.Minute)
		slow.set("b2")
		time.Sleep(time.Second)
		quick.set("a2")
		time.Sleep(defaultPoll)
		r.wantText("a2 b1")
		if !r.Status().Parts[1].Building {
			t.Error("the slow part is not shown as building")
		}
		time.Sleep(time.Minute)
		r.wantText("a2 b2")
	})
}

func TestCatchingUpAfterARestartHoldsNoQuickPartBack(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		dir, quick, slow := t.TempDir(), newTextPart("a", "a1"), newTextPart("b", "b1")
		r := openRig(t, dir, quick, slow)
		r.refresh()
		must(t, r.Close())
		slow.hook = func(context.Context, *Build) error { time.Sleep(time.Minute); return nil }
		quick.set("a2")
		slow.set("b2")
		r = openRig(t, dir, quick, slow)
		caughtUp := make(chan error)
		go func() { caughtUp <- r.CatchUp(t.Context()) }()
		synctest.Wait()
		r.wantText("a2 b1")
		must(t, <-caughtUp)
		r.wantText("a2 b2")
	})
}

func TestUnchangedDataPublishesNothing(t *testing.T) {
	t.Parallel()
	dir, a := t.TempDir(), newTextPart("a", "one")
	r := openRig(t, dir, a)
	r.refresh()
	a.change(func() { a.revision = "not UTF-8: \xff" })
	r.refresh()
	r.wantSegments(1, 1)
	must(t, r.Close())
	r = openRig(t, dir, a)
	r.refresh()
	if number, builds := r.Status().Generation, a.builds.Load(); number != 1 || builds != 2 {
		t.Errorf("generation %d after %d builds, want 1 after 2", number, builds)
	}
}

func TestAFailedBuildLeavesTheOldGenerationServing(t *testing.T) {
	t.Parallel()
	for want, hook := range map[string]func(context.Context, *Build) error{
		"disk on fire":          func(context.Context, *Build) error { return errors.New("disk on fire") },
		"panic: oops":           func(context.Context, *Build) error { panic("oops") },
		"not finished":          func(_ context.Context, b *Build) error { _, err := b.Create("x"); return err },
		"already in this build": func(_ context.Context, b *Build) error { return b.Keep("a") },
		"no sound one":          func(_ context.Context, b *Build) error { return b.Keep("b") },
		"two parts":             func(_ context.Context, b *Build) error { return writeText(b, "b", "mine") },
		errRefused.Error():      func(_ context.Context, b *Build) error { return writeText(b, "x", "refuse") },
	} {
		t.Run(want, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) { failAndMend(t, want, hook) })
		})
	}
}

func failAndMend(t *testing.T, want string, hook func(context.Context, *Build) error) {
	a := newTextPart("a", "a1")
	r := openRig(t, t.TempDir(), a, newTextPart("b", "b1"))
	r.run()
	a.change(func() { a.revision, a.text, a.hook = "a2", "a2", hook })
	time.Sleep(time.Minute)
	r.wantText("a1 b1")
	r.wantSegments(2, 2)
	if status := r.Status().Parts[0]; !strings.Contains(status.Error, want) || status.Revision != "a1" || status.FailingSince.IsZero() {
		t.Errorf("status %+v", status)
	}
	if logged, builds := r.logged("level=ERROR"), a.builds.Load(); logged != 1 || builds < 5 || builds > 12 {
		t.Errorf("%d log lines and %d builds in a minute", logged, builds)
	}
	if err := r.Refresh(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("Refresh = %v", err)
	}
	a.change(func() { a.revision, a.text, a.hook = "a3", "a3", nil })
	time.Sleep(defaultPoll) // a new revision skips the back-off
	r.wantText("a3 b1")
	if status := r.Status().Parts[0]; status.Error != "" || !status.FailingSince.IsZero() {
		t.Errorf("status %+v", status)
	}
}

func TestARefusedBuildIsTriedAgainWhenAnotherPartMoves(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		a, b := newTextPart("a", "a1"), newTextPart("b", "b1")
		r := openRig(t, t.TempDir(), a, b)
		r.options.Load = func(g, _ *Generation) (*Generation, error) {
			if textOf(g) == "a2 b1" {
				return nil, errRefused
			}
			return g, nil
		}
		r.run()
		a.set("a2")
		time.Sleep(time.Minute)
		b.set("b2")
		time.Sleep(2 * defaultPoll)
		r.wantText("a2 b2")
	})
}

func TestKeptSegmentsAreSharedAndOthersDropped(t *testing.T) {
	t.Parallel()
	a := newTextPart("a", "one")
	a.hook = func(_ context.Context, b *Build) error {
		return errors.Join(writeText(b, "kept", "kept"), writeText(b, "dropped", "dropped"))
	}
	r := openRig(t, t.TempDir(), a)
	r.refresh()
	a.set("two")
	a.hook = func(_ context.Context, b *Build) error {
		return errors.Join(b.Keep("kept"), os.WriteFile(filepath.Join(b.ScratchDir(), "run"), nil, 0o600))
	}
	r.options.Load = func(g, previous *Generation) (*Generation, error) {
		now, _ := g.Segment("kept")
		if before, _ := previous.Segment("kept"); now != before {
			t.Error("the kept segment was mapped again")
		}
		return g, nil
	}
	r.refresh()
	r.waitForDrain()
	r.wantText("two kept")
	r.wantSegments(2, 2)
}

func TestOpenRefuses(t *testing.T) {
	t.Parallel()
	a := newTextPart("a", "one")
	taken := openRig(t, t.TempDir(), a).dir
	for want, options := range map[string]Options[*Generation]{
		"another server is using " + taken: {Dir: taken, Parts: []Part{a}, Load: loadGeneration},
		`two parts are named "a"`:          {Dir: t.TempDir(), Parts: []Part{a, a}, Load: loadGeneration},
		"needs Dir, Parts and Load":        {Dir: t.TempDir(), Parts: []Part{a}},
	} {
		if _, err := Open(options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Open = %v, want %q", err, want)
		}
	}
}

func TestAFailedEarlySyncFailsTheLastOne(t *testing.T) {
	t.Parallel()
	file, err := os.Create(filepath.Join(t.TempDir(), "segment"))
	must(t, err)
	defer file.Close()
	out := &syncingFile{File: file}
	out.syncing.Go(func() error { return syscall.EIO })
	if err := out.Sync(); !errors.Is(err, syscall.EIO) {
		t.Errorf("Sync = %v, want the earlier failure", err)
	}
}
