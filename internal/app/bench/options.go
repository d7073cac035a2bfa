// Package bench rehearses a peak: made-up players look around, poll their
// district and draw, through the client API of a running deployment.
//
// [Prepare] checks the server and changes nothing there; [Rehearsal.Run] sends the
// load. No draw is sent except to [Options.Campaign]. A latency runs from when its
// request was due, so that a server that stalls cannot hide it by blocking the
// generator. Memory does not grow with the duration.
package bench

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redrain/redrain/geo"
)

const (
	maxRate        = 10_000_000
	maxPlayers     = 1_000_000
	maxConnections = 10_000
	maxDuration    = 7 * 24 * time.Hour
	maxWeight      = 1_000_000
)

// Options describe a rehearsal. Errors name them as the command's flags do.
type Options struct {
	URL string
	// Campaign is the only one drawn from. Without it, draws are left out of the mix.
	Campaign string
	Mix      Mix
	// Rate is the requests that fall due each second. At 0, each connection sends as fast as it is answered.
	Rate     float64
	Duration time.Duration
	// Timeout bounds each exchange, and the wait for open ones at the end.
	Timeout time.Duration
	// Players is how many play at one time. One who has no tries left is replaced by a new one.
	Players     int
	Connections int
	Seed        uint64

	// Around are the centres near which players stand.
	Around []geo.Point
	// Secret is the app secret.
	Secret string
	// Audience, if set, is the aud of the tokens that are signed with it.
	Audience string
	// Local, if set, is asked for what Around and Secret leave open, unless the server is a demo.
	Local Local

	// EachSecond, if set, gets every second of the run in order, from one goroutine.
	EachSecond func(Second)
	// TLS and Dial replace the system's roots and TCP.
	TLS  *tls.Config
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
}

// Local is the deployment's own data. Its methods return zero values where it has none.
type Local interface {
	// Places samples the points of a campaign, or for "" of the whole deployment.
	Places(ctx context.Context, campaign string, size int, seed uint64) ([]geo.Point, error)
	Secret(ctx context.Context) (string, error)
}

// Check refuses options with which no rehearsal can run.
func (o Options) Check() error {
	if _, err := parseURL(o.URL); err != nil {
		return err
	}
	for _, centre := range o.Around {
		if err := centre.Check(); err != nil {
			return fmt.Errorf("--around: %w", err)
		}
	}
	switch {
	case !(o.Rate == 0 || o.Rate >= 0.01 && o.Rate <= maxRate):
		return errors.New("--rate must be max, or 0.01 to 10,000,000 requests a second")
	case o.Duration <= 0 || o.Duration > maxDuration:
		return errors.New("--duration must be above 0 and at most 168h")
	case o.Timeout <= 0 || o.Timeout > time.Hour:
		return errors.New("--timeout must be above 0 and at most 1h")
	case o.Connections < 1 || o.Connections > maxConnections:
		return errors.New("--connections must be 1 to 10,000")
	case o.Players < o.Connections || o.Players > maxPlayers:
		return fmt.Errorf("--players must be at least --connections, which is %d, and at most 1,000,000", o.Connections)
	case min(o.Mix[Nearby], o.Mix[District], o.Mix[Draw]) < 0 || o.Mix.total() == 0:
		return errors.New("--mix needs a weight above 0, and none below")
	case o.Campaign == "" && o.Mix.total() == o.Mix[Draw]:
		return errors.New("--mix holds only draws, and draws need --campaign")
	}
	return nil
}

func parseURL(text string) (*url.URL, error) {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return nil, errors.New("the URL must be like http://127.0.0.1:8080 or https://example.com/path, without a user or a query")
	}
	return u, nil
}

// Kind is what a request asks for.
type Kind int

// The kinds of request.
const (
	Nearby Kind = iota
	District
	Draw
	kindCount
)

var kindNames = [kindCount]string{"nearby", "district", "draw"}

func (k Kind) String() string { return kindNames[k] }

// MarshalText writes the kind's name.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// Mix weighs the kinds against each other: Mix{Draw: 1} only draws.
type Mix [kindCount]int

// UnmarshalText reads "nearby=6,district=3,draw=1". A kind that is left out is not sent.
func (m *Mix) UnmarshalText(text []byte) error {
	*m = Mix{}
	for part := range strings.SplitSeq(string(text), ",") {
		name, digits, _ := strings.Cut(strings.TrimSpace(part), "=")
		kind := slices.Index(kindNames[:], name)
		weight, err := strconv.Atoi(digits)
		if kind < 0 || err != nil || weight < 0 || weight > maxWeight || m[kind] != 0 {
			return fmt.Errorf("cannot read %q; give each kind one whole weight, as in nearby=6,district=3,draw=1", part)
		}
		m[kind] = weight
	}
	return nil
}

func (m Mix) total() int { return m[Nearby] + m[District] + m[Draw] }

func (m Mix) pick(random *rand.Rand) (kind Kind) {
	for n := random.IntN(m.total()); n >= m[kind]; kind++ {
		n -= m[kind]
	}
	return kind
}
