// Package limit bounds what clients can take: their rate of requests, the work
// that waits, and open connections. Its counts are one process's own.
// It also throttles log lines, and sleeps under a context.
package limit

import (
	"fmt"
	"hash/maphash"
	"maps"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	shardCount   = 256
	keysPerShard = 2048
	maxCount     = 1_000_000
)

// Rate is a bucket that holds Count requests and refills in Per. Zero is off.
type Rate struct {
	Count int64
	Per   time.Duration
}

// UnmarshalText reads "20/s", "300/m", "1000/h" or "off".
func (r *Rate) UnmarshalText(text []byte) error {
	if string(text) == "off" {
		*r = Rate{}
		return nil
	}
	digits, unit, _ := strings.Cut(string(text), "/")
	count, err := strconv.ParseInt(digits, 10, 64)
	per := map[string]time.Duration{"s": time.Second, "m": time.Minute, "h": time.Hour}[unit]
	if err != nil || count < 1 || count > maxCount || per == 0 {
		return fmt.Errorf("%q is not a rate; write off, or up to %d for each s, m or h, as in 20/s", text, maxCount)
	}
	*r = Rate{count, per}
	return nil
}

// Limiter keeps a bucket for each key. A nil Limiter allows everything.
type Limiter struct {
	interval, burst time.Duration
	seed            maphash.Seed
	shards          [shardCount]shard
}

// shard holds, for each hashed key, the time at which its bucket is full again.
type shard struct {
	mu     sync.Mutex
	fullAt map[uint64]time.Time
}

// New returns nil for a rate that is off.
func New(rate Rate) *Limiter {
	if rate.Count == 0 {
		return nil
	}
	interval := rate.Per / time.Duration(rate.Count)
	return &Limiter{interval: interval, burst: interval * time.Duration(rate.Count), seed: maphash.MakeSeed()}
}

// Take counts a request and returns 0, or returns how long the key must wait.
func (l *Limiter) Take(key string, now time.Time) (wait time.Duration) {
	if l == nil {
		return 0
	}
	hash := maphash.String(l.seed, key)
	s := &l.shards[hash%shardCount]
	s.mu.Lock()
	defer s.mu.Unlock()
	fullAt, known := s.fullAt[hash]
	if !known {
		s.makeRoom(now)
	}
	owed := min(max(0, fullAt.Sub(now)), l.burst) // more only after the clock has stepped back
	if wait = max(0, owed+l.interval-l.burst); wait == 0 {
		owed += l.interval
	}
	s.fullAt[hash] = now.Add(owed)
	return wait
}

// makeRoom evicts full buckets and, if that is not enough, others at random. So a
// flood of keys can loosen the limit, but never shuts an innocent client out.
func (s *shard) makeRoom(now time.Time) {
	if s.fullAt == nil {
		s.fullAt = map[uint64]time.Time{}
	}
	if len(s.fullAt) < keysPerShard {
		return
	}
	maps.DeleteFunc(s.fullAt, func(_ uint64, fullAt time.Time) bool { return !fullAt.After(now) })
	maps.DeleteFunc(s.fullAt, func(uint64, time.Time) bool { return len(s.fullAt) > keysPerShard*3/4 })
}
