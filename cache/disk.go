package cache

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/edsrzf/mmap-go"
)

// mapFile maps a whole file for reading and keeps no descriptor open.
func mapFile(path string) (mmap.MMap, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil || info.Size() == 0 { // an empty file cannot be mapped
		return nil, errors.Join(err, file.Close())
	}
	data, err := mmap.Map(file, mmap.RDONLY, 0)
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, errors.Join(fmt.Errorf("map %s: %w", path, err), unmap(data))
	}
	return data, nil
}

func unmap(data mmap.MMap) error {
	if len(data) == 0 {
		return nil
	}
	return data.Unmap()
}

// replaceFile renames a file over one that may be mapped. Windows lets such a
// file be moved but not replaced, so there it goes to a folder that is swept later.
func replaceFile(from, to, aside string) error {
	err := os.Rename(from, to)
	if err != nil && runtime.GOOS == "windows" && os.Rename(to, filepath.Join(aside, rand.Text())) == nil {
		return os.Rename(from, to)
	}
	return err
}

// syncFolder makes the renames in a folder durable.
func syncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil // a folder cannot be synced there
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
