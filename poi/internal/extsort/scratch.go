package extsort

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"os"
)

const (
	lengthBytes    = 2
	minBufferBytes = 16 << 10 // holds the longest record
	maxBufferBytes = 256 << 10
)

// scratch is the file of sorted runs, in which each record follows its length.
type scratch struct {
	dir     string
	file    *os.File
	linked  bool
	runEnds []int64
}

func (s *scratch) create() (err error) {
	if s.dir != "" {
		if err := os.MkdirAll(s.dir, 0o700); err != nil {
			return err
		}
	}
	if s.file, err = os.CreateTemp(s.dir, "sort-*.tmp"); err != nil {
		return err
	}
	s.linked = os.Remove(s.file.Name()) != nil // Windows keeps an open file
	return nil
}

func (s *scratch) writeRun(b *batch) error {
	if s.file == nil {
		if err := s.create(); err != nil {
			return err
		}
	}
	buffer := make([]byte, 0, min(b.bytes(), maxBufferBytes+minBufferBytes))
	for i, e := range b.entries {
		buffer = append(binary.LittleEndian.AppendUint16(buffer, uint16(e.end-e.start)), b.record(e)...)
		if len(buffer) >= maxBufferBytes || i == len(b.entries)-1 {
			if _, err := s.file.Write(buffer); err != nil {
				return err
			}
			buffer = buffer[:0]
		}
	}
	end, err := s.file.Seek(0, io.SeekCurrent)
	s.runEnds = append(s.runEnds, end)
	return err
}

// sources opens every run, and shares memoryBytes among their buffers.
func (s *scratch) sources(memoryBytes int) []source {
	var sources []source
	var start int64
	for _, end := range s.runEnds {
		size := min(max(memoryBytes/len(s.runEnds), minBufferBytes), maxBufferBytes)
		r := &run{bufio.NewReaderSize(io.NewSectionReader(s.file, start, end-start), size), end - start}
		sources = append(sources, r.next)
		start = end
	}
	return sources
}

// run knows its length, so that a file that lost its end is an error.
type run struct {
	buffer    *bufio.Reader
	bytesLeft int64
}

// next returns bytes of the buffer, which stay until it is read again.
func (r *run) next() ([]byte, error) {
	if r.bytesLeft == 0 {
		return nil, io.EOF
	}
	framed, err := r.buffer.Peek(lengthBytes)
	if err == nil {
		framed, err = r.buffer.Peek(lengthBytes + int(binary.LittleEndian.Uint16(framed)))
	}
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return nil, err
	}
	r.bytesLeft -= int64(len(framed))
	_, err = r.buffer.Discard(len(framed))
	return framed[lengthBytes:], err
}

func (s *scratch) close() error {
	if s.file == nil {
		return nil
	}
	err := s.file.Close()
	if s.linked {
		err = errors.Join(err, os.Remove(s.file.Name()))
	}
	s.file, s.runEnds = nil, nil
	return err
}
