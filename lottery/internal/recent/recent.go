// Package recent shares the answers to costly questions for a moment, so that
// the load on the database does not grow with the number of people who watch.
package recent

import (
	"sync"
	"time"
)

const (
	freshFor = time.Second
	maxKeys  = 64
)

// Answers holds the last answer for some keys. Its zero value is ready, and it
// is safe for concurrent use.
type Answers[K comparable, V any] struct {
	mu      sync.Mutex
	entries map[K]*entry[V]
}

type entry[V any] struct {
	sync.Mutex
	value V
	fresh bool
}

// Get returns an answer that is at most a second old. One caller at a time
// reads, and is handed the last answer, if that is still kept, to build on.
func (a *Answers[K, V]) Get(key K, read func(last V) (V, error)) (V, error) {
	e := a.entry(key)
	e.Lock()
	defer e.Unlock()
	if e.fresh {
		return e.value, nil
	}
	value, err := read(e.value)
	if err == nil {
		e.value, e.fresh = value, true
		time.AfterFunc(freshFor, e.spoil)
	}
	return value, err
}

func (e *entry[V]) spoil() {
	e.Lock()
	defer e.Unlock()
	e.fresh = false
}

func (a *Answers[K, V]) entry(key K) *entry[V] {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.entries[key] == nil {
		if a.entries == nil || len(a.entries) == maxKeys {
			a.entries = map[K]*entry[V]{}
		}
		a.entries[key] = &entry[V]{}
	}
	return a.entries[key]
}
