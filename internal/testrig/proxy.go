package testrig

import (
	"bytes"
	"context"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
)

// Proxy stands on loopback in front of a test's server, and can make the network to it fail.
type Proxy struct {
	// URL is the server's, with the proxy as its host.
	URL string

	connections, dropped atomic.Int64
	marker               atomic.Pointer[string]

	mu  sync.Mutex
	up  context.Context
	cut context.CancelFunc
	// hung is shared by the connections since the last Mend.
	hung *atomic.Bool
}

// NewProxy passes connections to the host of a URL until the test ends.
func NewProxy(t testing.TB, serverURL string) *Proxy {
	t.Helper()
	address, err := url.Parse(serverURL)
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	target := address.Host
	address.Host = listener.Addr().String()
	p := &Proxy{URL: address.String()}
	p.Mend()
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			p.connections.Add(1)
			go p.pass(client, target)
		}
	}()
	t.Cleanup(func() {
		p.Cut()
		must(t, listener.Close())
	})
	return p
}

// Connections counts those that were made to the proxy.
func (p *Proxy) Connections() int64 { return p.connections.Load() }

// Cut drops all connections, and new ones until Mend.
func (p *Proxy) Cut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cut()
}

// Hang discards all that is sent on the open connections from now on, and on
// those that are made until Mend.
func (p *Proxy) Hang() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.hung.Store(true)
}

// Mend lets new connections through again.
func (p *Proxy) Mend() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.up, p.cut = context.WithCancel(context.Background())
	p.hung = new(atomic.Bool)
}

// DropReplyTo lets the next command that holds marker through, and then closes its connection in place of the reply.
func (p *Proxy) DropReplyTo(marker string) { p.marker.Store(&marker) }

// Dropped counts the replies that DropReplyTo has lost.
func (p *Proxy) Dropped() int64 { return p.dropped.Load() }

// pass ignores errors, since each of them just ends the connection.
func (p *Proxy) pass(client net.Conn, target string) {
	p.mu.Lock()
	ctx, done := context.WithCancel(p.up)
	hung := p.hung
	p.mu.Unlock()
	defer done()
	context.AfterFunc(ctx, func() { _ = client.Close() })
	server, err := new(net.Dialer).DialContext(ctx, "tcp", target)
	if err != nil {
		return
	}
	context.AfterFunc(ctx, func() { _ = server.Close() })

	relay := func(from, to net.Conn, allow func([]byte) bool) {
		defer done()
		for buffer := make([]byte, 64<<10); ; {
			// ctx has ended when Cut returns, which is before the connections have closed.
			n, err := from.Read(buffer)
			if err != nil || ctx.Err() != nil || !allow(buffer[:n]) {
				return
			}
			if hung.Load() {
				continue
			}
			if _, err := to.Write(buffer[:n]); err != nil {
				return
			}
		}
	}
	var dropReply atomic.Bool
	go relay(client, server, func(command []byte) bool {
		if m := p.marker.Load(); m != nil && bytes.Contains(command, []byte(*m)) && p.marker.CompareAndSwap(m, nil) {
			dropReply.Store(true)
		}
		return true
	})
	relay(server, client, func([]byte) bool {
		if dropReply.Load() {
			p.dropped.Add(1)
			return false
		}
		return true
	})
}
