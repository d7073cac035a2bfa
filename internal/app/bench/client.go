package bench

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/redrain/redrain/geo"
)

const (
	maxBodyBytes = 32 << 20
	// A connection that fails after idling for mayHaveIdled was probably closed by the server, which is no fault.
	mayHaveIdled = time.Second
	// probeConnections serve the requests that prepare a rehearsal.
	probeConnections = 16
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

// response has a body that is valid until the connection's next exchange.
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
		_ = c.socket.Close() // no more is read or written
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

// refusal is an answer other than 200 to a request that prepares a rehearsal.
type refusal struct {
	path, location string
	status         int
	Code, Detail   string
}

func (r *refusal) Error() string {
	switch {
	case r.status == http.StatusTooManyRequests:
		return addressLimitAdvice + ", and lift any limit of a proxy"
	case r.location != "":
		return fmt.Sprintf("%s redirects to %.200s; give the URL at which the client API itself is served", r.path, r.location)
	case r.Code == "":
		return fmt.Sprintf("%s answers %d, and not as redrain does; check the URL", r.path, r.status)
	}
	return fmt.Sprintf("%s answers %d %.40s: %.200s", r.path, r.status, r.Code, r.Detail)
}

// refusedWith returns the refusal in err if it has this status, and else nil.
func refusedWith(err error, status int) *refusal {
	if r, ok := errors.AsType[*refusal](err); ok && r.status == status {
		return r
	}
	return nil
}

// get returns the body of a 200.
func (c *connection) get(ctx context.Context, path, bearer string) ([]byte, error) {
	r, err := c.exchange(ctx, c.site.appendGet(nil, path, bearer))
	if err != nil {
		return nil, c.site.unreachable(ctx, err)
	}
	if r.status != http.StatusOK {
		route, _, _ := strings.Cut(path, "?")
		refused := &refusal{path: c.site.basePath + route, status: r.status, location: r.header.Get("Location")}
		_ = json.Unmarshal(r.body, refused) // a proxy's page leaves the code empty
		return nil, refused
	}
	return r.body, nil
}

func getJSON[Body any](ctx context.Context, c *connection, path string) (body Body, err error) {
	text, err := c.get(ctx, path, "")
	if err == nil && json.Unmarshal(text, &body) != nil {
		err = &refusal{path: c.site.basePath + path, status: http.StatusOK}
	}
	return body, err
}

func (s *site) unreachable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	advice := "check the URL, and that the server runs"
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		advice = "SSL_CERT_FILE can name the certificate of your own authority"
	}
	return fmt.Errorf("no answer from %s: %w; %s", s.address, err, advice)
}

// inParallel calls ask for each number below n, on a few connections.
func (s *site) inParallel(ctx context.Context, n int, ask func(ctx context.Context, c *connection, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for first := range min(n, probeConnections) {
		group.Go(func() error {
			c := &connection{site: s}
			defer c.close()
			for i := first; i < n; i += probeConnections {
				if err := ask(ctx, c, i); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// appendGet, like the functions below, appends to a buffer that its connection reuses.
func (s *site) appendGet(b []byte, path, bearer string) []byte {
	b = appendAll(b, "GET ", s.basePath, path)
	return append(s.appendHeaders(b, bearer), "\r\n"...)
}

// appendGetAt asks a route about a position. The etag may be empty.
func (s *site) appendGetAt(b []byte, path string, at geo.Point, etag string) []byte {
	b = appendPosition(appendAll(b, "GET ", s.basePath, path, "?"), at)
	b = s.appendHeaders(b, "")
	if etag != "" {
		b = appendAll(b, "If-None-Match: ", etag, "\r\n")
	}
	return append(b, "\r\n"...)
}

func (s *site) appendPost(b []byte, path, bearer, key string, body []byte) []byte {
	b = s.appendHeaders(appendAll(b, "POST ", s.basePath, path), bearer)
	if key != "" {
		b = appendAll(b, "Idempotency-Key: ", key, "\r\n")
	}
	b = appendAll(b, "Content-Type: application/json\r\nContent-Length: ", strconv.Itoa(len(body)), "\r\n\r\n")
	return append(b, body...)
}

// appendHeaders ends the request line, and leaves the headers open.
func (s *site) appendHeaders(b []byte, bearer string) []byte {
	b = appendAll(b, " HTTP/1.1\r\nHost: ", s.host, "\r\nUser-Agent: redrain-bench\r\n")
	if bearer != "" {
		b = appendAll(b, "Authorization: Bearer ", bearer, "\r\n")
	}
	return b
}

func appendPosition(b []byte, at geo.Point) []byte {
	b = appendDegrees(append(b, "lat="...), at.Lat)
	return appendDegrees(append(b, "&lng="...), at.Lng)
}

func appendDrawBody(b []byte, p point, at geo.Point) []byte {
	b = appendDegrees(appendAll(b, p.bodyStart, `,"lat":`), at.Lat)
	b = appendDegrees(append(b, `,"lng":`...), at.Lng)
	return append(b, '}')
}

func appendDegrees(b []byte, degrees float64) []byte {
	return strconv.AppendFloat(b, degrees, 'f', 7, 64)
}

func appendAll(b []byte, texts ...string) []byte {
	for _, text := range texts {
		b = append(b, text...)
	}
	return b
}

func pathAt(route string, at geo.Point) string { return route + "?" + string(appendPosition(nil, at)) }
