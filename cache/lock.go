package cache

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
)

// folderLock keeps a second server out of a folder.
type folderLock struct {
	mu   sync.Mutex
	file *flock.Flock
}

func lockFolder(dir string) (*folderLock, error) {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return nil, fmt.Errorf("create the segment folder: %w", err)
	}
	file := flock.New(filepath.Join(dir, "lock"))
	locked, err := file.TryLock()
	if err != nil {
		return nil, fmt.Errorf("lock the segment folder %s: %w", dir, err)
	}
	if !locked {
		return nil, fmt.Errorf("another server is using %s: stop it, or give this one a folder of its own", dir)
	}
	return &folderLock{file: file}, nil
}

// renew locks the folder again after someone has emptied it.
func (l *folderLock) renew() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, err := os.Stat(l.file.Path()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	next, err := lockFolder(filepath.Dir(l.file.Path()))
	if err != nil {
		return err
	}
	old := l.file
	l.file = next.file
	return old.Unlock()
}

func (l *folderLock) release() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.file.Unlock()
}
