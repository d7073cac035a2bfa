package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"runtime"
	"strconv"
	"time"

	"github.com/redrain/redrain/internal/app/api"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/limit"
	"github.com/redrain/redrain/internal/web"
)

const heapBallastBytes = 64 << 20

// serverFlags are those of every command that serves.
type serverFlags struct {
	Listen      string `default:"127.0.0.1:8080" placeholder:"ADDR" help:"Address to listen on; ${default} by default."`
	AdminListen string `placeholder:"ADDR" help:"Move /admin, /metrics and /debug/pprof to an address of their own, where the last two need no token."`

	RateLimit        limit.Rate    `default:"20/s" placeholder:"RATE" help:"Requests for each player, as N/s, N/m or N/h; ${default} by default, and off for load tests."`
	AddressRateLimit limit.Rate    `placeholder:"RATE" help:"Requests for each address; none by default, since carriers share addresses."`
	TrustedProxies   limit.Proxies `placeholder:"NET,…" help:"Addresses or networks whose X-Forwarded-For is believed."`

	Tiles            string `placeholder:"URL" help:"Map tiles for the pages, with {z}, {x} and {y} in the address. Without them, maps show only districts and points."`
	TilesDatum       string `default:"wgs84" enum:"wgs84,gcj02" placeholder:"D" help:"The tiles' datum: wgs84 or gcj02."`
	TilesAttribution string `placeholder:"TEXT" help:"The credit that the tiles' licence asks for."`

	logFlags
	overloadFlags
	deliveryFlags
}

type serveCommand struct {
	serverFlags
	clusterFlags
	tlsFlags
	DrainDelay time.Duration `default:"2s" placeholder:"DURATION" help:"How long to go on serving after SIGTERM, while /readyz answers 503; ${default} by default."`
}

// addresses say where a server is.
type addresses struct {
	URL     string `json:"url"`
	Console string `json:"console"`
	// SetUp is there until the first account is made.
	SetUp string `json:"setup,omitempty"`
}

func (c *serveCommand) Run(e *env) error {
	settings := e.settings()
	if settings.Logger, settings.DrainDelay = c.logger(e.stderr), c.DrainDelay; c.DrainDelay < 0 {
		return errors.New("--drain-delay must not be negative")
	}
	if err := errors.Join(c.join(&settings), c.secure(&settings)); err != nil {
		return err
	}
	return c.serve(e, settings, func(n *node.Node, at addresses) error {
		key, err := n.SetUpKey(e.ctx)
		if err != nil { // the map can serve all the same
			settings.Logger.Warn("cannot make a set-up link; the next start tries again", "error", err)
		} else if key != "" {
			at.SetUp = at.Console + "/setup?key=" + key
		}
		return e.print(at, func(t *text) {
			t.line("Serving on %s, with the console at %s", at.URL, at.Console)
			if at.SetUp != "" {
				t.line("There is no account yet. Make the owner's within a day, at this link:\n%s", at.SetUp)
			}
		})
	})
}

// serve opens a node, lets announce prepare it and say where it is, and runs it.
func (f *serverFlags) serve(e *env, settings node.Settings, announce func(*node.Node, addresses) error) (err error) {
	settings.Limits = api.Limits{Player: f.RateLimit, Address: f.AddressRateLimit, Proxies: f.TrustedProxies}
	settings.Tiles = web.Tiles{URL: f.Tiles, Datum: f.TilesDatum, Attribution: f.TilesAttribution}
	if err := errors.Join(settings.Tiles.Check(), f.bound(&settings), f.configure(&settings)); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", f.Listen)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen, such as 127.0.0.1:8081", err)
	}
	defer func() { _ = listener.Close() }() // Serve has closed it, unless it was never reached
	if f.AdminListen != "" {
		if settings.AdminListener, err = net.Listen("tcp", f.AdminListen); err != nil {
			return fmt.Errorf("--admin-listen: %w", err)
		}
		defer func() { _ = settings.AdminListener.Close() }()
		if ip := settings.AdminListener.Addr().(*net.TCPAddr).IP; !ip.IsLoopback() && !ip.IsPrivate() {
			settings.Logger.Warn("--admin-listen serves /metrics and /debug/pprof without a token; keep that address from the public")
		}
	}
	n, err := node.Open(e.ctx, settings)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, n.Close()) }()
	at := addresses{URL: localURL(listener, settings), Console: localURL(cmp.Or(settings.AdminListener, listener), settings) + "/admin"}
	if err := announce(n, at); err != nil {
		return err
	}
	// A node's heap is so small that Go would collect it many times a second.
	// These bytes put that off, and take no memory, since nothing touches them.
	defer runtime.KeepAlive(make([]byte, heapBallastBytes))
	return n.Serve(e.ctx, listener)
}

func localURL(listener net.Listener, settings node.Settings) string {
	address := listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address = &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: address.Port}
	}
	if pair := settings.Certificate; pair != nil {
		return "https://" + net.JoinHostPort(pair.Host(address.IP.String()), strconv.Itoa(address.Port))
	}
	return "http://" + address.String()
}
