package cli

import (
	"errors"
	"fmt"
	"net"

	"github.com/redrain/redrain/internal/app/api"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/limit"
)

// serverFlags are those of every command that serves.
type serverFlags struct {
	Listen      string `default:"127.0.0.1:8080" placeholder:"ADDR" help:"Address to listen on; ${default} by default."`
	AdminListen string `placeholder:"ADDR" help:"Move /admin to an address of its own."`

	RateLimit        limit.Rate    `default:"20/s" placeholder:"RATE" help:"Requests for each player, as N/s, N/m or N/h; ${default} by default, and off for load tests."`
	AddressRateLimit limit.Rate    `placeholder:"RATE" help:"Requests for each address; none by default, since carriers share addresses."`
	TrustedProxies   limit.Proxies `placeholder:"NET,…" help:"Addresses or networks whose X-Forwarded-For is believed."`

	deliveryFlags
}

type serveCommand struct{ serverFlags }

func (c *serveCommand) Run(e *env) error {
	return c.serve(e, e.settings(), func(_ *node.Node, url string) error {
		return e.print(map[string]string{"url": url}, func(t *text) { t.line("Serving on %s", url) })
	})
}

// serve opens a node, lets announce prepare it and say where it is, and runs it.
func (f *serverFlags) serve(e *env, settings node.Settings, announce func(n *node.Node, url string) error) (err error) {
	settings.Limits = api.Limits{Player: f.RateLimit, Address: f.AddressRateLimit, Proxies: f.TrustedProxies}
	if err := f.configure(&settings); err != nil {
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
	}
	n, err := node.Open(e.ctx, settings)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, n.Close()) }()
	if err := announce(n, localURL(listener.Addr().(*net.TCPAddr))); err != nil {
		return err
	}
	return n.Serve(e.ctx, listener)
}

func localURL(address *net.TCPAddr) string {
	if address.IP.IsUnspecified() {
		address = &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: address.Port}
	}
	return "http://" + address.String()
}
