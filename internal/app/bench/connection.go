package bench

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"time"
)

const (
	maxBodyBytes = 32 << 20
	// After mayHaveIdled, a connection that fails was probably closed for idling, which is no fault.
	mayHaveIdled = time.Second
)

// site is how to reach the server.
type site struct {
	address, host, basePath string
	tls                     *tls.Config
	dial                    func(ctx context.Context, network, address string) (net.Conn, error)
	timeout                 time.Duration
}

func newSite(o Options) (*site, error) {
	u, err := parseURL(o.URL)
	if err != nil {
		return nil, err
	}
	s := &site{host: u.Host, basePath: strings.TrimRight(u.EscapedPath(), "/"), dial: o.Dial, timeout: o.Timeout}
	if s.dial == nil {
		s.dial = new(net.Dialer).DialContext
	}
	port := "80"
	if u.Scheme == "https" {
		port, s.tls = "443", cmp.Or(o.TLS, &tls.Config{}).Clone()
		s.tls.ServerName = cmp.Or(s.tls.ServerName, u.Hostname())
	}
	s.address = net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), port))
	return s, nil
}

// connection speaks HTTP/1.1 from its caller's goroutine. An http.Client would
// spend more on a request than the server does on answering it.
type connection struct {
	site     *site
	socket   net.Conn
	unwatch  func() bool
	reader   *bufio.Reader
	body     bytes.Buffer
	lastUsed time.Time
}

// response holds its body until the connection's next exchange.
type response struct {
	status int
	header http.Header
	body   []byte
}

// open connects. The socket is closed when ctx ends.
func (c *connection) open(ctx context.Context) error {
	dialing, cancel := context.WithTimeout(ctx, c.site.timeout)
	defer cancel()
	raw, err := c.site.dial(dialing, "tcp", c.site.address)
	if err != nil {
		return err
	}
	socket := raw
	if c.site.tls != nil {
		secure := tls.Client(raw, c.site.tls)
		if err := secure.HandshakeContext(dialing); err != nil {
			return errors.Join(err, raw.Close())
		}
		socket = secure
	}
	c.socket, c.reader, c.lastUsed = socket, bufio.NewReaderSize(socket, 16<<10), time.Now()
	c.unwatch = context.AfterFunc(ctx, func() { _ = raw.Close() })
	return nil
}

func (c *connection) close() {
	if c.socket != nil {
		c.unwatch()
		_ = c.socket.Close() // nothing more is wanted of it
		c.socket = nil
	}
}

// exchange may send a request twice, which is safe since each draw has its key.
func (c *connection) exchange(ctx context.Context, request []byte) (response, error) {
	idled := c.socket != nil && time.Since(c.lastUsed) > mayHaveIdled
	r, err := c.exchangeOnce(ctx, request)
	if err != nil && idled && !timedOut(err) && ctx.Err() == nil {
		return c.exchangeOnce(ctx, request)
	}
	return r, err
}

func (c *connection) exchangeOnce(ctx context.Context, request []byte) (response, error) {
	if c.socket == nil {
		if err := c.open(ctx); err != nil {
			return response{}, err
		}
	}
	r, reusable, err := c.writeAndRead(request)
	if !reusable {
		c.close()
	}
	return r, err
}

func (c *connection) writeAndRead(request []byte) (_ response, reusable bool, err error) {
	c.lastUsed = time.Now()
	if err := c.socket.SetDeadline(c.lastUsed.Add(c.site.timeout)); err != nil {
		return response{}, false, err
	}
	if _, err := c.socket.Write(request); err != nil {
		return response{}, false, err
	}
	r, err := http.ReadResponse(c.reader, nil) //nolint:bodyclose // it is read to its end, or the socket is closed
	if err != nil {
		return response{}, false, err
	}
	c.body.Reset()
	size, err := c.body.ReadFrom(io.LimitReader(r.Body, maxBodyBytes))
	return response{r.StatusCode, r.Header, c.body.Bytes()}, err == nil && size < maxBodyBytes && !r.Close, err
}

func timedOut(err error) bool {
	return errors.Is(err, os.ErrDeadlineExceeded) || errors.Is(err, context.DeadlineExceeded)
}
