package segfile

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"math"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sync/errgroup"
)

var errFinished = errors.New("the segment is already finished")

// Writer streams one file. Its first error sticks, and Finish returns it.
type Writer struct {
	out      *asyncWriter
	digest   hash.Hash
	size     int64
	sections []*section
	names    map[string]bool
	err      error
}

type section struct {
	file          *Writer
	name          string
	start, length int64
}

// NewWriter starts a file on out.
func NewWriter(out io.Writer) *Writer {
	w := &Writer{digest: sha256.New(), names: map[string]bool{}}
	w.out = &asyncWriter{out: io.MultiWriter(out, w.digest)}
	w.write(binary.LittleEndian.AppendUint32([]byte(magic), version))
	return w
}

// Section ends the current section and starts the next.
func (w *Writer) Section(name string) io.Writer {
	if name == "" || len(name) > math.MaxUint8 || w.names[name] {
		w.Fail(fmt.Errorf("section %q: a name has 1 to 255 bytes and is used once", name))
	}
	var padding [alignment]byte
	w.write(padding[:-w.size&(alignment-1)])
	next := &section{file: w, name: name, start: w.size}
	w.sections, w.names[name] = append(w.sections, next), true
	return next
}

func (s *section) Write(p []byte) (int, error) {
	w := s.file
	if last := w.sections[len(w.sections)-1]; last != s {
		w.Fail(fmt.Errorf("section %q is written after %q began: write one section at a time", s.name, last.name))
	}
	if w.write(p); w.err != nil {
		return 0, w.err
	}
	s.length += int64(len(p))
	return len(p), nil
}

// Size is the number of bytes written so far.
func (w *Writer) Size() int64 { return w.size }

// Fail sets the writer's error, unless it has one.
func (w *Writer) Fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

// Flush writes all buffered bytes.
func (w *Writer) Flush() error {
	if w.err == nil {
		w.err = w.out.flush()
	}
	return w.err
}

// Finish writes the directory and the trailer, and returns the file's hash.
func (w *Writer) Finish() (string, error) {
	var directory []byte
	for _, s := range w.sections {
		directory = binary.LittleEndian.AppendUint64(directory, uint64(s.start))
		directory = binary.LittleEndian.AppendUint64(directory, uint64(s.length))
		directory = append(append(directory, byte(len(s.name))), s.name...)
	}
	trailer := binary.LittleEndian.AppendUint64(nil, uint64(w.size))
	w.write(directory)
	w.write(binary.LittleEndian.AppendUint64(trailer, xxhash.Sum64(directory)))
	if err := w.Flush(); err != nil {
		return "", err
	}
	sum := w.digest.Sum(nil)
	w.write(sum)
	if err := w.Flush(); err != nil {
		return "", err
	}
	w.err = errFinished
	return hex.EncodeToString(sum), nil
}

func (w *Writer) write(p []byte) {
	if w.err == nil {
		w.err = w.out.write(p)
		w.size += int64(len(p))
	}
}

const bufferBytes = 1 << 20

// asyncWriter is a buffered writer that writes one buffer on another goroutine
// while the next one fills. A small file needs no large buffer and no goroutine.
type asyncWriter struct {
	filling []byte

	writing errgroup.Group // owns the next two fields until it is waited for
	full    []byte
	out     io.Writer
}

func (b *asyncWriter) write(p []byte) error {
	for len(b.filling)+len(p) > bufferBytes {
		room := bufferBytes - len(b.filling)
		b.filling, p = append(b.filling, p[:room]...), p[room:]
		if err := b.writing.Wait(); err != nil {
			return err
		}
		b.full, b.filling = b.filling, b.full[:0]
		b.writing.Go(func() error {
			_, err := b.out.Write(b.full)
			return err
		})
	}
	b.filling = append(b.filling, p...)
	return nil
}

func (b *asyncWriter) flush() error {
	if err := b.writing.Wait(); err != nil {
		return err
	}
	_, err := b.out.Write(b.filling)
	b.filling = b.filling[:0]
	return err
}
