package workbook

import (
	"bufio"
	"errors"
	"fmt"
	"os"
)

// cachedBytes holds all shared strings of most workbooks, and saves a system call for each cell.
const cachedBytes = 16 << 20

// scratch is a file that holds the shared strings and then the rows that are
// not empty, sheet after sheet. All numbers in a row are unsigned varints:
//
//	row:  line, 1 if hidden, count of cells, cells
//	cell: column, kind, style, length, and then the text or, of a shared string, its offset
type scratch struct {
	file   *os.File
	out    *bufio.Writer
	size   int64
	cached []byte // the file's start
}

// cellKind says how a cell in the scratch file becomes text.
type cellKind int

const (
	textCell cellKind = iota
	sharedCell
	numberCell
	dateCell
)

func newScratch(dir string) (*scratch, error) {
	file, err := os.CreateTemp(dir, "workbook-*.cells")
	if err != nil {
		return nil, scratchError(err)
	}
	return &scratch{file: file, out: bufio.NewWriterSize(file, 64<<10)}, nil
}

func scratchError(err error) error {
	if err != nil {
		return fmt.Errorf("keep a scratch copy of the workbook: %w", err)
	}
	return nil
}

func (s *scratch) write(data []byte) error {
	n, err := s.out.Write(data)
	s.size += int64(n)
	return scratchError(err)
}

// finish ends the writing.
func (s *scratch) finish(sharedBytes int64) error {
	if err := s.out.Flush(); err != nil {
		return scratchError(err)
	}
	s.cached = make([]byte, min(sharedBytes, cachedBytes))
	_, err := s.file.ReadAt(s.cached, 0)
	return scratchError(err)
}

func (s *scratch) readShared(text []byte, offset int) error {
	if offset+len(text) <= len(s.cached) {
		copy(text, s.cached[offset:])
		return nil
	}
	_, err := s.file.ReadAt(text, int64(offset))
	return err
}

func (s *scratch) remove() error { return errors.Join(s.file.Close(), os.Remove(s.file.Name())) }
