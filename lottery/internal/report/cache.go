package report

import (
	"sync"
	"time"
)

const (
	freshFor = time.Second
	maxKeys  = 64
)

// cache shares the answers to costly questions for a second, so that the database's load
// does not grow with the number of viewers. Its zero value is ready, and it is safe for concurrent use.
type cache[K comparable, V any] struct {
	mu      sync.Mutex
	entries map[K]*entry[V]
}

type entry[V any] struct {
	sync.Mutex
	value V
	fresh bool
}

// get returns an answer that is at most a second old. One caller at a time
// reads, and is handed the last answer, if that is still kept, to build on.
func (c *cache[K, V]) get(key K, read func(last V) (V, error)) (V, error) {
	e := c.entry(key)
	e.Lock()
	defer e.Unlock()
	if e.fresh {
		return e.value, nil
	}
	value, err := read(e.value)
	if err == nil {
		e.value, e.fresh = value, true
		time.AfterFunc(freshFor, e.expire)
	}
	return value, err
}

func (e *entry[V]) expire() {
	e.Lock()
	defer e.Unlock()
	e.fresh = false
}

func (c *cache[K, V]) entry(key K) *entry[V] {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries[key] == nil {
		if c.entries == nil || len(c.entries) == maxKeys {
			c.entries = map[K]*entry[V]{}
		}
		c.entries[key] = &entry[V]{}
	}
	return c.entries[key]
}
