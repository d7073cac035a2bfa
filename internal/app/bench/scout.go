package bench

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"golang.org/x/sync/errgroup"
)

const scouts = 16

// Advice for a server that answers 429.
const (
	addressLimitAdvice = "the server limits the requests of each address, and all made-up players share one; rehearse against `serve --address-rate-limit off`"
	playerLimitAdvice  = "the server limits the requests of each player; if draws come back rate_limited, raise --players or rehearse against `serve --rate-limit off`"
)

// refusal is an answer other than 200 to a request that prepares a rehearsal.
type refusal struct {
	path, location string
	status         int
	Code, Detail   string
}

func (r *refusal) Error() string {
	switch {
	case r.status == http.StatusTooManyRequests && !r.limitsPlayer():
		return addressLimitAdvice + ", and lift any limit of a proxy"
	case r.location != "":
		return fmt.Sprintf("%s redirects to %.200s; give the URL at which the client API itself is served", r.path, r.location)
	case r.Code == "":
		return fmt.Sprintf("%s answers %d, and not as redrain does; check the URL", r.path, r.status)
	}
	return fmt.Sprintf("%s answers %d %.40s: %.200s", r.path, r.status, r.Code, r.Detail)
}

func (r *refusal) limitsPlayer() bool {
	return r.status == http.StatusTooManyRequests && strings.Contains(r.Detail, "player")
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
	for first := range min(n, scouts) {
		group.Go(func() error {
			c := &connection{site: s}
			defer c.close()
			for i := first; i < n; i += scouts {
				if err := ask(ctx, c, i); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}
