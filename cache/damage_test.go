package cache

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// overwrite changes one byte in place; a negative offset counts from the end.
func overwrite(offset int64) func(path string) error {
	return func(path string) error {
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		_, err = file.WriteAt([]byte{0xee}, (offset+info.Size())%info.Size())
		later := info.ModTime().Add(time.Second) // the disk's clock may not have ticked
		return errors.Join(err, file.Close(), os.Chtimes(path, later, later))
	}
}

var damages = map[string]func(path string) error{
	"deleted":       os.Remove,
	"emptied":       func(path string) error { return os.Truncate(path, 0) },
	"truncated":     func(path string) error { return os.Truncate(path, 100) },
	"extended":      func(path string) error { return os.Truncate(path, 9000) },
	"other magic":   overwrite(0),
	"other version": overwrite(8),
	"body":          overwrite(65),
	"directory":     overwrite(-50),
}

// builtFolder returns a closed cache's folder, and the file of its segment "a".
func builtFolder(t *testing.T, parts ...Part) (dir, path string) {
	r := openRig(t, t.TempDir(), parts...)
	r.refresh()
	path = r.pathOf("a")
	must(t, r.Close())
	return r.dir, path
}

func TestRestartRebuildsWhatIsDamaged(t *testing.T) {
	t.Parallel()
	for name, damage := range damages {
		for target, wantBuildsOfB := range map[string]int64{"segment": 1, manifestName: 2} {
			t.Run(target+" "+name, func(t *testing.T) {
				a, b := newTextPart("a", "one"), newTextPart("b", "two")
				dir, path := builtFolder(t, a, b)
				if target == manifestName {
					path = filepath.Join(dir, manifestName)
				}
				must(t, damage(path))
				r := openRig(t, dir, a, b)
				r.wantText(nothing)
				r.refresh()
				r.wantText("one two")
				r.wantSegments(2, 2)
				if got := b.builds.Load(); got != wantBuildsOfB {
					t.Errorf("the sound part was built %d times, want %d", got, wantBuildsOfB)
				}
			})
		}
	}
}

func TestDamageWhileMappedIsRepaired(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not let a mapped file be cut or deleted")
	}
	for name, damage := range damages {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				a := newTextPart("a", "one")
				r := openRig(t, t.TempDir(), a)
				r.options.Load = func(g, previous *Generation) (*Generation, error) {
					if previous != nil {
						t.Error("a view of a damaged segment was offered for reuse")
					}
					return g, nil
				}
				r.run()
				a.change(func() { a.down = errors.New("database away") })
				must(t, damage(r.pathOf("a")))
				time.Sleep(3 * time.Second)
				if name == "deleted" {
					r.wantText("one")
				} else {
					r.wantText(nothing)
				}
				a.change(func() { a.down = nil })
				time.Sleep(time.Second)
				r.wantText("one")
				r.wantSegments(1, 1)
			})
		})
	}
}

func TestABuildSurvivesReadingATruncatedSegment(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("other systems treat the cut pages differently")
	}
	a := newTextPart("a", "one")
	r := openRig(t, t.TempDir(), a)
	r.refresh()
	a.set("two")
	a.hook = func(_ context.Context, b *Build) error {
		old, _ := b.Previous("a")
		must(t, os.Truncate(old.path, 0))
		return writeText(b, "copy", string(old.Section("text")))
	}
	if err := r.Refresh(t.Context()); err == nil || !strings.Contains(err.Error(), "panic") {
		t.Errorf("Refresh = %v", err)
	}
	a.hook = nil
	r.refresh()
	r.wantText("two")
}

func TestLargeBodiesAreCheckedBehindTheRestart(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		a := newTextPart("a", "large")
		a.text = strings.Repeat("x", eagerCheckBytes)
		dir, path := builtFolder(t, a)
		must(t, overwrite(1000)(path))
		r := openRig(t, dir, a)
		r.wantText(a.text[:20])
		r.run()
		time.Sleep(time.Second)
		r.wantText(a.text[:20])
		r.wantSegments(1, 1)
		if a.builds.Load() != 2 || r.logged("does not match its checksum") != 1 {
			t.Errorf("%d builds; log: %s", a.builds.Load(), &r.log)
		}
	})
}

func TestRestartServesWhileThePartsAreDown(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		a := newTextPart("a", "one")
		dir, _ := builtFolder(t, a)
		builtAt := time.Now()
		time.Sleep(time.Hour)
		a.down = errors.New("database away")
		r := openRig(t, dir, a)
		r.wantText("one")
		r.run()
		time.Sleep(time.Minute)
		r.wantText("one")
		status := r.Status()
		if !status.BuiltAt.Equal(builtAt) || !strings.Contains(status.Parts[0].Error, "database away") || r.logged("database away") != 1 {
			t.Errorf("status %+v; log: %s", status, &r.log)
		}
		a.change(func() { a.revision, a.text, a.down = "two", "two", nil })
		time.Sleep(time.Second)
		if r.wantText("two"); r.Status().Generation != 2 {
			t.Errorf("status %+v", r.Status())
		}
	})
}

func TestRestartSweepsOnlyItsOwnLeftovers(t *testing.T) {
	t.Parallel()
	a := newTextPart("a", "one")
	dir, _ := builtFolder(t, a, newTextPart("retired", "two"))
	for _, name := range []string{strings.Repeat("0", 64) + segmentSuffix, scratchName + "/1.tmp", "ledger.db"} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte("x"), 0o600))
	}
	r := openRig(t, dir, a)
	r.wantText("one")
	r.wantSegments(1, 1)
	_, err := os.Stat(filepath.Join(dir, "ledger.db"))
	must(t, err)
}

func TestRestartRebuildsAGenerationThatDoesNotLoad(t *testing.T) {
	t.Parallel()
	a := newTextPart("a", "refuse")
	r := openRig(t, t.TempDir(), a)
	r.options.Load = func(g, _ *Generation) (*Generation, error) { return g, nil }
	r.refresh()
	must(t, r.Close())
	a.text = "new layout" // under the old revision
	r = openRig(t, r.dir, a)
	r.wantText(nothing)
	r.refresh()
	r.wantText("new layout")
}

func TestNothingIsBuiltFromBytesThatChangedUnderTheBuild(t *testing.T) {
	t.Parallel()
	for name, putBack := range map[string]bool{"for good": false, "for a moment": true} {
		t.Run(name, func(t *testing.T) {
			a := newTextPart("a", "one")
			r := openRig(t, t.TempDir(), a)
			r.refresh()
			a.set("two")
			a.hook = func(_ context.Context, b *Build) error {
				old, _ := b.Previous("a")
				sound, err := os.ReadFile(old.path)
				must(t, err)
				must(t, overwrite(65)(old.path))
				read := string(old.Section("text"))
				if putBack {
					must(t, os.WriteFile(old.path, sound, 0o600))
					must(t, os.Chtimes(old.path, time.Time{}, time.Now().Add(time.Minute)))
				}
				return writeText(b, "copy", read)
			}
			if err := r.Refresh(t.Context()); err == nil || !strings.Contains(err.Error(), "changed under the build") {
				t.Errorf("Refresh = %v", err)
			}
			a.hook = nil
			r.refresh()
			r.wantText("two")
		})
	}
}

func TestDamageThatKeepsSizeAndTimeIsFoundWithinTheHour(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		r := openRig(t, t.TempDir(), newTextPart("a", "one"))
		r.run()
		path := r.pathOf("a")
		info, err := os.Stat(path)
		must(t, err)
		must(t, overwrite(65)(path))
		must(t, os.Chtimes(path, time.Time{}, info.ModTime()))
		time.Sleep(time.Minute)
		r.wantText("o\xeee")
		time.Sleep(rereadAfter)
		r.wantText("one")
	})
}
