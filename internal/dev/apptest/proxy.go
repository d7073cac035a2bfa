package apptest

import (
	"context"
	"io"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
)

// Proxy stands on loopback in front of a test's server, and can take it away.
type Proxy struct {
	// URL is the server's, with the proxy as its host.
	URL string

	connections atomic.Int64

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
	Must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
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
		Must(t, listener.Close())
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

// Hang swallows all that is sent on the open connections from now on, and on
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

// pass ignores errors, since each of them just ends the connection.
func (p *Proxy) pass(client io.ReadWriteCloser, target string) {
	defer func() { _ = client.Close() }()
	p.mu.Lock()
	ctx, done := context.WithCancel(p.up)
	hung := p.hung
	p.mu.Unlock()
	defer done()
	server, err := new(net.Dialer).DialContext(ctx, "tcp", target)
	if err != nil {
		return
	}
	defer func() { _ = server.Close() }()
	go func() { _, _ = io.Copy(swallower{server, hung, ctx.Err}, client); done() }()
	go func() { _, _ = io.Copy(swallower{client, hung, ctx.Err}, server); done() }()
	<-ctx.Done()
}

type swallower struct {
	to   io.Writer
	hung *atomic.Bool
	// cut fails as soon as Cut has returned, which is before the connection has closed.
	cut func() error
}

func (s swallower) Write(p []byte) (int, error) {
	if err := s.cut(); err != nil {
		return 0, err
	}
	if s.hung.Load() {
		return len(p), nil
	}
	return s.to.Write(p)
}
