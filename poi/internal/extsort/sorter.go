// Package extsort sorts more byte strings than fit in memory, in the order of
// bytes.Compare. Callers put their key first, with numbers big-endian.
//
// Sorted runs spill into one scratch file, which is made only when memory is
// full and, where the system allows, vanishes even if the process is killed.
package extsort

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"golang.org/x/sync/errgroup"
)

const (
	maxRecordBytes = 16<<10 - 8
	// batchBytes is the size of each of two batches. Larger ones leave the processor's cache, and sort no faster.
	batchBytes = 16 << 20
)

// Sorter takes records and gives them back in order. It is for one goroutine,
// and uses another to sort and spill a full batch while the next one fills.
type Sorter struct {
	memoryBytes int
	batch       *batch
	count       int64

	spilling errgroup.Group // owns full and scratch until it is waited for
	full     *batch
	scratch  scratch
}

// New returns an empty Sorter, which must be closed. Its scratch file
// goes into dir or, if that is empty, into the system's temporary folder.
func New(dir string) *Sorter {
	return &Sorter{memoryBytes: batchBytes, batch: &batch{}, full: &batch{}, scratch: scratch{dir: dir}}
}

// Add takes a copy of record. It invalidates all cursors.
func (s *Sorter) Add(record []byte) error {
	if len(record) > maxRecordBytes {
		return fmt.Errorf("a record of %d bytes is too long to sort", len(record))
	}
	s.batch.add(record)
	s.count++
	if s.batch.bytes() < s.memoryBytes {
		return nil
	}
	return s.spill()
}

// Len returns how many records were added.
func (s *Sorter) Len() int64 { return s.count }

func (s *Sorter) spill() error {
	if err := s.spilling.Wait(); err != nil {
		return err
	}
	s.batch, s.full = s.full, s.batch
	s.batch.reset()
	s.spilling.Go(func() error {
		s.full.sort()
		if err := s.scratch.writeRun(s.full); err != nil {
			return fmt.Errorf("write a scratch file for sorting: %w", err)
		}
		return nil
	})
	return nil
}

// Sorted returns a cursor before the first record. Each call starts afresh.
func (s *Sorter) Sorted(ctx context.Context) *Cursor {
	s.batch.sort()
	if err := s.spilling.Wait(); err != nil {
		return &Cursor{err: err}
	}
	s.full = &batch{}
	return newCursor(ctx, append(s.scratch.sources(2*s.memoryBytes), s.batch.source()))
}

// Each visits all records in order. A record is valid until visit returns.
func (s *Sorter) Each(ctx context.Context, visit func(record []byte) error) error {
	cursor := s.Sorted(ctx)
	for cursor.Next() {
		if err := visit(cursor.Record()); err != nil {
			return err
		}
	}
	return cursor.Err()
}

// Close gives back the memory and the scratch file.
func (s *Sorter) Close() error {
	_ = s.spilling.Wait() // its error is moot, since nobody will read the run
	s.batch, s.full = &batch{}, &batch{}
	return s.scratch.close()
}

const recordsPerContextCheck = 4096

// source returns the next record of a sorted run, or io.EOF.
type source func() ([]byte, error)

// head is the smallest record that a run has left.
type head struct {
	word   uint64
	record []byte
	next   source
}

func (h *head) before(other *head) bool {
	if h.word != other.word {
		return h.word < other.word
	}
	return bytes.Compare(h.record, other.record) < 0
}

// Cursor merges the runs.
type Cursor struct {
	ctx   context.Context
	heap  []*head
	steps int64
	err   error
}

func newCursor(ctx context.Context, sources []source) *Cursor {
	c := &Cursor{ctx: ctx}
	for _, next := range sources {
		if h := (&head{next: next}); c.advance(h) {
			c.heap = append(c.heap, h)
		}
	}
	for i := len(c.heap)/2 - 1; i >= 0; i-- {
		c.sink(i)
	}
	return c
}

// Next moves to the next record, and reports false at the end or on an error.
func (c *Cursor) Next() bool {
	if c.err == nil && c.steps%recordsPerContextCheck == 0 {
		c.err = c.ctx.Err()
	}
	if c.err != nil || len(c.heap) == 0 {
		return false
	}
	if c.steps++; c.steps > 1 {
		if last := len(c.heap) - 1; !c.advance(c.heap[0]) {
			c.heap[0], c.heap = c.heap[last], c.heap[:last]
		}
		c.sink(0)
	}
	return c.err == nil && len(c.heap) > 0
}

// Record returns the current record, which is valid until Next is called.
func (c *Cursor) Record() []byte { return c.heap[0].record }

// Err returns what ended the cursor early, if anything did.
func (c *Cursor) Err() error { return c.err }

func (c *Cursor) advance(h *head) bool {
	record, err := h.next()
	if err != nil && !errors.Is(err, io.EOF) {
		c.err = fmt.Errorf("read a scratch file for sorting: %w", err)
	}
	h.word, h.record = firstWord(record), record
	return err == nil
}

func (c *Cursor) sink(parent int) {
	for heap, child := c.heap, 2*parent+1; child < len(heap); parent, child = child, 2*child+1 {
		if child+1 < len(heap) && heap[child+1].before(heap[child]) {
			child++
		}
		if !heap[child].before(heap[parent]) {
			return
		}
		heap[parent], heap[child] = heap[child], heap[parent]
	}
}
