package simulation

import (
	"time"
)

type eventKind uint8

const (
	arrival eventKind = iota
	draw
	waking
	granting
	newDay
)

// event happens at a time since the round's start.
type event struct {
	at      time.Duration
	line    *line
	sleeper visitor
	kind    eventKind
}

// eventQueue is a heap with the earliest event first. With container/heap, each
// event would cost two allocations.
type eventQueue []event

func (q *eventQueue) push(e event) {
	*q = append(*q, e)
	heap := *q
	for i := len(heap) - 1; i > 0 && heap[i].at < heap[(i-1)/2].at; i = (i - 1) / 2 {
		heap[i], heap[(i-1)/2] = heap[(i-1)/2], heap[i]
	}
}

func (q *eventQueue) pop() event {
	heap := *q
	first, last := heap[0], len(heap)-1
	moved, i := heap[last], 0
	for child := 1; child < last; child = 2*i + 1 {
		if child+1 < last && heap[child+1].at < heap[child].at {
			child++
		}
		if moved.at <= heap[child].at {
			break
		}
		heap[i], i = heap[child], child
	}
	heap[i], *q = moved, heap[:last]
	return first
}
