package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mattn/go-isatty"
)

var exportFormats = []string{"csv", "xlsx", "json"}

// exportFlags are those of every export of a table.
type exportFlags struct {
	Format string `placeholder:"F" help:"csv, xlsx or json; by default what --output ends in, or else csv."`
	Output string `placeholder:"FILE" help:"Write this file, whole or not at all, instead of standard output."`
}

// write hands an export its destination and format.
func (f *exportFlags) write(e *env, export func(out io.Writer, format string) error) error {
	format, err := f.chooseFormat(e.JSON)
	if err != nil {
		return err
	}
	if f.Output != "" && f.Output != "-" {
		return writeWhole(f.Output, func(out io.Writer) error { return export(out, format) })
	}
	if screen, ok := e.stdout.(*os.File); ok && format == "xlsx" && isatty.IsTerminal(screen.Fd()) {
		return errors.New("a workbook cannot be shown on a terminal; name a file with --output")
	}
	return export(e.stdout, format)
}

func (f *exportFlags) chooseFormat(asJSON bool) (string, error) {
	named, ending := strings.ToLower(f.Format), strings.ToLower(strings.TrimPrefix(filepath.Ext(f.Output), "."))
	switch {
	case named != "" && !slices.Contains(exportFormats, named):
		return "", fmt.Errorf("there is no format %q; give --format csv, xlsx or json", f.Format)
	case slices.Contains(exportFormats, ending) && cmp.Or(named, ending) != ending:
		return "", fmt.Errorf("--format %s does not fit the name %s; change one of them", named, f.Output)
	case slices.Contains(exportFormats, ending):
		return ending, nil
	case named == "" && ending != "" && ending != "txt":
		return "", fmt.Errorf("the name %s tells no format; end it in .csv, .xlsx or .json, or give --format", f.Output)
	case asJSON:
		return cmp.Or(named, "json"), nil
	}
	return cmp.Or(named, "csv"), nil
}

// writeWhole replaces a file only with a complete one. A new file is its
// owner's alone, since exports hold coupon codes.
func writeWhole(path string, write func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	mode := os.FileMode(0o600)
	if old, err := os.Stat(path); err == nil {
		if mode = old.Mode(); !mode.IsRegular() {
			return fmt.Errorf("%s is not a plain file; give --output a file's name, or leave it out", path)
		}
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".redrain-export-*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
	}
	if err = errors.Join(write(draft), draft.Chmod(mode), draft.Sync(), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		_, _ = folder.Sync(), folder.Close() // makes the name durable, on systems that can
	}
	return nil
}
