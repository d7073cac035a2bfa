package simulation

import "time"

type eventKind uint8

const (
	arrival eventKind = iota
	draw
	waking
)

// event happens at a time since the round's start.
type event struct {
	at      time.Duration
	line    *line
	sleeper visitor
	kind    eventKind
}

// agenda is a heap with the earliest event first. With container/heap, each
// event would cost two allocations.
type agenda []event

func (a *agenda) push(e event) {
	*a = append(*a, e)
	heap := *a
	for i := len(heap) - 1; i > 0 && heap[i].at < heap[(i-1)/2].at; i = (i - 1) / 2 {
		heap[i], heap[(i-1)/2] = heap[(i-1)/2], heap[i]
	}
}

func (a *agenda) pop() event {
	heap := *a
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
	heap[i], *a = moved, heap[:last]
	return first
}
