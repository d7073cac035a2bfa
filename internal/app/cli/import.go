package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/redrain/redrain/internal/app/node"
)

// importFlags are those of every import.
type importFlags struct {
	File   string `arg:"" help:"The file to read, or - for standard input."`
	DryRun bool   `help:"Check and count, and change nothing."`
}

// read hands the open file and stores to an import, and names the file in its error.
func (f *importFlags) read(e *env, run func(*node.Stores, io.Reader) error) error {
	file, err := e.input(f.File)
	if err != nil {
		return err
	}
	defer file.Close()
	readInto := func(stores *node.Stores) error { return run(stores, file) }
	exists, err := node.Exists(e.ctx, e.settings())
	switch seeker, canRewind := file.(io.Seeker); {
	case err != nil:
		return err
	case !exists && f.DryRun:
		return f.named(e.withScratchStores(readInto))
	case !exists && canRewind && fileSize(file) >= 0:
		if err := rehearse(e, readInto); err != nil {
			return f.named(err)
		}
		if _, err := seeker.Seek(0, io.SeekStart); err != nil {
			return err
		}
	}
	stores, err := e.open()
	if err != nil {
		return err
	}
	return f.named(readInto(stores))
}

func (f *importFlags) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", f.File, err)
}

// rehearse finds a file's faults before a data folder is made for it.
func rehearse(e *env, run func(*node.Stores) error) error {
	stdout, stderr := e.stdout, e.stderr
	defer func() { e.stdout, e.stderr, e.printed = stdout, stderr, false }()
	e.stdout, e.stderr = io.Discard, io.Discard
	return e.withScratchStores(run)
}

// withScratchStores runs on empty stores that are thrown away.
func (e *env) withScratchStores(run func(*node.Stores) error) (err error) {
	settings := e.settings()
	settings.DatabaseURL = ""
	if settings.DataDir, err = os.MkdirTemp("", "redrain-"); err != nil {
		return err
	}
	stores, err := node.OpenStores(e.ctx, settings)
	if err == nil {
		err = errors.Join(run(stores), stores.Close())
	}
	return errors.Join(err, os.RemoveAll(settings.DataDir))
}

// fileSize is -1 for all but a regular file.
func fileSize(file io.Reader) int64 {
	if f, ok := file.(*os.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	}
	return -1
}

func (f *importFlags) verb() string {
	if f.DryRun {
		return "Dry run: would import"
	}
	return "Imported"
}
