package cache

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// ReplaceSource runs replace while no cache can open dir, and fails if one has
// it open. Then it forgets the folder's last generation, which was built from
// other data.
func ReplaceSource(dir string, replace func() error) (err error) {
	lock, err := lockFolder(dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.release()) }()
	if err := replace(); err != nil {
		return err
	}
	if err := os.Remove(filepath.Join(dir, manifestName)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
