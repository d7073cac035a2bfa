package testrig

import (
	"bytes"
	"net"
	"sync/atomic"
	"testing"
)

// ReplyDropper stands on loopback in front of a test's server. On request it
// lets one command through and then cuts the line in place of the reply.
type ReplyDropper struct {
	// Address is its host and port.
	Address string

	marker  atomic.Pointer[string]
	dropped atomic.Int64
}

// NewReplyDropper passes connections to a host and port until the test ends.
func NewReplyDropper(t testing.TB, target string) *ReplyDropper {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	d := &ReplyDropper{Address: listener.Addr().String()}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go d.pass(client, target)
		}
	}()
	return d
}

// DropReplyTo loses the reply to the next command that holds marker.
func (d *ReplyDropper) DropReplyTo(marker string) { d.marker.Store(&marker) }

// Dropped counts the replies that were lost.
func (d *ReplyDropper) Dropped() int64 { return d.dropped.Load() }

func (d *ReplyDropper) pass(client net.Conn, target string) {
	server, err := net.Dial("tcp", target)
	if err != nil {
		_ = client.Close()
		return
	}
	var doomed atomic.Bool
	go relay(client, server, func(command []byte) bool {
		if m := d.marker.Load(); m != nil && bytes.Contains(command, []byte(*m)) && d.marker.CompareAndSwap(m, nil) {
			doomed.Store(true)
		}
		return true
	})
	relay(server, client, func([]byte) bool {
		if doomed.Load() {
			d.dropped.Add(1)
		}
		return !doomed.Load()
	})
}

// relay copies while allow agrees. Any error just ends both connections.
func relay(from, to net.Conn, allow func([]byte) bool) {
	defer func() { _, _ = from.Close(), to.Close() }()
	buffer := make([]byte, 64<<10)
	for {
		n, err := from.Read(buffer)
		if err != nil || !allow(buffer[:n]) {
			return
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}
