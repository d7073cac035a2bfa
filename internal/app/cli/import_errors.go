package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/poi"
)

// badRowFile lists an import's bad rows as CSV.
type badRowFile struct {
	file *os.File
	rows *table.Writer
}

// createBadRowFile returns nil without a path.
func createBadRowFile(path, input string) (*badRowFile, error) {
	if path == "" {
		return nil, nil
	}
	if existing, err := os.Stat(path); err == nil {
		if imported, err := os.Stat(input); err == nil && os.SameFile(existing, imported) {
			return nil, fmt.Errorf("--errors %s would overwrite the file to import; name another", path)
		}
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, fmt.Errorf("--errors: %w", err)
	}
	rows, err := table.NewWriter(file, "csv", "errors", []string{"line", "column", "value", "problem"})
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &badRowFile{file, rows}, nil
}

func (f *badRowFile) add(row poi.BadRow) error {
	line, column := row.InFile()
	f.rows.Int(line)
	f.rows.Text(column, row.Value, row.Problem)
	return f.rows.EndRow()
}

func (f *badRowFile) close() error {
	if f == nil {
		return nil
	}
	return errors.Join(f.rows.Finish(), f.file.Close())
}
