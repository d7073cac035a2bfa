package uploads

import (
	"errors"
	"io"
	"net/http"
	"os"

	"github.com/redrain/redrain/admin/internal/action"
)

// scratchFile is unlinked as soon as it is made, where the system allows, so that not even a crash leaves it behind.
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

// fill copies an upload into the file. A fault of the sender is a refusal, and one of the disk is not.
func (f scratchFile) fill(from io.Reader) (int64, error) {
	bytes, err := io.Copy(f, io.LimitReader(from, MaxBytes+1))
	_, ofDisk := errors.AsType[*os.PathError](err)
	_, overLimit := errors.AsType[*http.MaxBytesError](err)
	switch {
	case ofDisk || overLimit:
		return 0, err
	case err != nil:
		return 0, action.Invalid("file", "admin:file_cut_off", "was cut off on its way; send it again")
	case bytes > MaxBytes:
		return 0, action.Invalid("file", "admin:file_too_large", "must be at most 2 GiB")
	case bytes == 0:
		return 0, action.Invalid("file", "admin:no_file", "must be chosen, and not be empty")
	}
	return bytes, nil
}
