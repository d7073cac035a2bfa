package cache

import (
	"errors"
	"fmt"
	"os"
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
