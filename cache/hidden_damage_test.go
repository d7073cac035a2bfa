//go:build unix

package cache

import (
	"context"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestNothingIsBuiltFromBytesThatChangedUnderTheBuild(t *testing.T) {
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
