package pressure

import (
	"os"
	"sync/atomic"
	"time"
)

// Probe measures how long a request that has arrived waits for a core: it writes
// a byte to a pipe, and times how long the read takes to wake.
//
// Go's metric of scheduler latency misses that wait. Go takes only 128 ready sockets
// from the kernel at a time, and does not count the rest. The pipe queues with them.
type Probe struct {
	in *os.File
	// sentAt is nil unless a byte is on its way.
	sentAt atomic.Pointer[time.Time]
	took   atomic.Int64
}

// NewProbe returns a probe that must be closed.
func NewProbe() (*Probe, error) {
	out, in, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	p := &Probe{in: in}
	go p.receive(out)
	return p, nil
}

func (p *Probe) receive(out *os.File) {
	defer func() { _ = out.Close() }() // it was only read
	for one := make([]byte, 1); ; {
		if _, err := out.Read(one); err != nil {
			return
		}
		p.took.Store(int64(time.Since(*p.sentAt.Load())))
		p.sentAt.Store(nil)
	}
}

// Wait returns the last byte's wait, and sends the next. Only one goroutine may call it.
func (p *Probe) Wait() time.Duration {
	if sentAt := p.sentAt.Load(); sentAt != nil {
		return max(time.Since(*sentAt), time.Duration(p.took.Load()))
	}
	took := time.Duration(p.took.Load())
	p.sentAt.Store(new(time.Now()))
	if _, err := p.in.Write([]byte{0}); err != nil {
		p.sentAt.Store(nil)
	}
	return took
}

// Close ends the probe.
func (p *Probe) Close() error { return p.in.Close() }
