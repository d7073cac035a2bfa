package cache

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestAFailedEarlySyncFailsTheLastOne(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "segment"))
	must(t, err)
	defer file.Close()
	steady := &steadyFile{File: file}
	steady.syncing.Go(func() error { return syscall.EIO })
	if err := steady.Sync(); !errors.Is(err, syscall.EIO) {
		t.Errorf("Sync = %v, want the earlier failure", err)
	}
}
