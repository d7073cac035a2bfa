// Package cork sends an HTTP answer in one system call, as TCP_CORK would. net/http
// buffers 4 KB and makes two calls for more, and a call costs as much as a nearby search.
package cork

import (
	"context"
	"net"
	"net/http"
	"sync"
)

const (
	// A body below leastBytes fits net/http's buffer together with our headers.
	leastBytes = 3500
	// Above mostBytes, copying a body costs what a system call does.
	mostBytes = 64 << 10
)

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Serve is [http.Server.Serve] with connections that [Write] can cork.
func Serve(server *http.Server, l net.Listener) error {
	server.ConnContext = func(ctx context.Context, c net.Conn) context.Context { return context.WithValue(ctx, connKey{}, c) }
	return server.Serve(listener{l})
}

type connKey struct{}

type listener struct{ net.Listener }

func (l listener) Accept() (net.Conn, error) {
	c, err := l.Listener.Accept()
	if tcp, ok := c.(*net.TCPConn); ok {
		return &conn{TCPConn: tcp}, nil
	}
	return c, err
}

// conn speaks plain HTTP/1, and so only one goroutine writes to it.
type conn struct {
	*net.TCPConn
	held *[]byte // nil unless corked
}

func (c *conn) Write(p []byte) (int, error) {
	if c.held == nil {
		return c.TCPConn.Write(p)
	}
	*c.held = append(*c.held, p...)
	return len(p), nil
}

// Write sends the whole body of an answer whose Content-Length is set.
// It reports no error, since there is no client left to tell.
func Write(w http.ResponseWriter, r *http.Request, body []byte) {
	if len(body) >= leastBytes && len(body) <= mostBytes {
		if c, ok := r.Context().Value(connKey{}).(*conn); ok {
			c.held = buffers.Get().(*[]byte)
			defer c.uncork(w)
		}
	}
	_, _ = w.Write(body)
}

func (c *conn) uncork(w http.ResponseWriter) {
	_ = http.NewResponseController(w).Flush() // if it cannot, net/http sends the rest afterwards
	held := c.held
	c.held = nil
	if _, err := c.TCPConn.Write(*held); err != nil {
		_ = c.Close() // net/http believes that the answer is out, and would send the next
	}
	*held = (*held)[:0]
	buffers.Put(held)
}
