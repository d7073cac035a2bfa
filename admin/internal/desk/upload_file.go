package desk

import (
	"errors"
	"io"
	"net/http"
	"os"
)

// scratchFile loses its name at once where the system allows, so that not even a crash leaves it behind.
type scratchFile struct {
	*os.File
	named bool
}

func newScratchFile(dir string) (scratchFile, error) {
	if dir != "" {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return scratchFile{}, err
		}
	}
	file, err := os.CreateTemp(dir, "upload-*")
	if err != nil {
		return scratchFile{}, err
	}
	return scratchFile{file, os.Remove(file.Name()) != nil}, nil
}

func (f scratchFile) Close() error {
	err := f.File.Close()
	if f.named {
		err = errors.Join(err, os.Remove(f.Name()))
	}
	return err
}

// receive tells the sender's faults from the disk's.
func receive(to io.Writer, from io.Reader) (int64, error) {
	bytes, err := io.Copy(to, io.LimitReader(from, MaxUploadBytes+1))
	_, ofDisk := errors.AsType[*os.PathError](err)
	_, overLimit := errors.AsType[*http.MaxBytesError](err)
	switch {
	case ofDisk || overLimit:
		return 0, err
	case err != nil:
		return 0, invalid("file", "was cut off on its way; send it again")
	case bytes > MaxUploadBytes:
		return 0, invalid("file", "must be at most 2 GiB")
	case bytes == 0:
		return 0, invalid("file", "must be chosen, and not be empty")
	}
	return bytes, nil
}
