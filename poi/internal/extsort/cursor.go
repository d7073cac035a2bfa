package extsort

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
)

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
