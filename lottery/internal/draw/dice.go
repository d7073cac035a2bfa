package draw

import (
	cryptorand "crypto/rand"
	"encoding/binary"
	"math/rand/v2"
	"sync"
)

// keptSource is one draw's randomness. It gives the same numbers when the draw's batch runs again.
// Wins meet more races than misses do, so rolling anew would lower the odds.
type keptSource struct {
	source rand.Source
	drawn  []uint64
	used   int
}

// dice starts from the first number.
func (l *keptSource) dice(source rand.Source) *rand.Rand {
	l.source, l.used = source, 0
	return rand.New(l)
}

func (l *keptSource) Uint64() uint64 {
	if l.used++; l.used > len(l.drawn) {
		l.drawn = append(l.drawn, l.source.Uint64())
	}
	return l.drawn[l.used-1]
}

// cryptoSource reads the operating system's generator.
type cryptoSource struct{}

func (cryptoSource) Uint64() uint64 {
	var b [8]byte
	cryptorand.Read(b[:])
	return binary.LittleEndian.Uint64(b[:])
}

// sharedSource lets several batches use a source that is not safe for that.
type sharedSource struct {
	mu     sync.Mutex
	source rand.Source
}

func (s *sharedSource) Uint64() uint64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.source.Uint64()
}
