package cache

import (
	"sync"
	"time"
)

// maxBackOff bounds the wait before a failed revision is built again.
const maxBackOff = 30 * time.Second

// partState is what the builder knows of a part.
type partState struct {
	Part
	updating turn // held from the poll to the swap; guards backOff
	backOff  backOff

	mu           sync.Mutex
	output       *output // changes only under updating, whose holder may read it freely
	building     bool
	failure      string
	failingSince time.Time
}

func (p *partState) holdOutput() *output {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.hold()
}

// replace takes over the caller's hold on next.
func (p *partState) replace(next *output) {
	p.mu.Lock()
	old := p.output
	p.output = next
	p.mu.Unlock()
	old.release()
}

func (p *partState) setBuilding(building bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.building = building
}

// setFailure notes why the part is behind, or "", and reports whether that is news.
func (p *partState) setFailure(failure string, now time.Time) (changed bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case failure == "":
		p.failingSince = time.Time{}
	case p.failure == "":
		p.failingSince = now
	}
	changed, p.failure = failure != p.failure, failure
	return changed
}

// backOff spaces out the attempts at one revision. It counts polls, so it needs
// no clock, and a new revision, which may be the mend, never waits.
type backOff struct {
	revision   string
	wait, left time.Duration

	// Load may have refused the build for want of another part's update.
	refused   bool
	published uint64 // the cache's count at the attempt
}

// due reports whether to build at this poll, and if so counts the attempt.
func (b *backOff) due(revision string, published uint64, poll time.Duration) bool {
	if revision != b.revision || b.refused && published != b.published {
		*b = backOff{revision: revision}
	}
	if b.left -= poll; b.left > 0 {
		return false
	}
	b.wait = min(max(2*b.wait, poll), maxBackOff)
	b.left, b.refused, b.published = b.wait, false, published
	return true
}
