package node

import (
	"context"
	"errors"
	"log"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/redrain/redrain/internal/app/cluster"
	"github.com/redrain/redrain/internal/app/monitor"
	"github.com/redrain/redrain/internal/httpconn"
	"github.com/redrain/redrain/internal/limit"
	"github.com/redrain/redrain/internal/web"
)

const (
	// warmUp is how long a start waits to catch up before it serves what it has.
	warmUp = 250 * time.Millisecond
	// shutdownTimeout is longer than any draw waits for the ledger.
	shutdownTimeout = 20 * time.Second
)

// Serve runs the node until ctx ends, and then finishes the open requests.
// It listens within warmUp, even if the stores are still being opened. Until they
// are, it serves the map from the last generation and answers draws with 503.
func (n *Node) Serve(ctx context.Context, listener net.Listener) error {
	ctx, stop := n.afterDrainDelay(ctx)
	defer stop()
	group, ctx := errgroup.WithContext(ctx)
	n.stopping = ctx
	caughtUp := make(chan struct{})
	group.Go(func() error { return n.cache.Run(ctx) })
	group.Go(func() error { return n.followLoad(ctx) })
	group.Go(func() error { n.signIn.Discover(ctx); return nil })
	group.Go(func() error {
		if err := n.keepConnecting(ctx); err != nil {
			return err
		}
		stores, err := n.connected()
		group.Go(func() error {
			// The builder and the collector report their own failures, and try again.
			_ = n.cache.CatchUp(ctx)
			_ = n.collector.Refresh(ctx)
			if err == nil {
				n.reportStart(ctx, stores.Ledger)
			}
			close(caughtUp)
			return nil
		})
		if err == nil {
			n.work(ctx, stores)
		}
		return nil
	})
	select {
	case <-caughtUp:
	case <-time.After(warmUp):
	}
	group.Go(func() error {
		n.collector.Run(ctx)
		return nil
	})

	n.settings.Logger.Info("serving", "node", n.name, "address", listener.Addr().String())
	n.listen(ctx, group, secured(listener, n.settings.Certificate), n)
	if n.settings.AdminListener != nil {
		n.listen(ctx, group, secured(n.settings.AdminListener, n.settings.AdminCertificate()), http.HandlerFunc(n.serveAdminAddress))
	}
	n.supportHTTPS(ctx, group)
	if err := group.Wait(); !errors.Is(err, http.ErrServerClosed) && !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// afterDrainDelay returns a context that outlasts ctx by the drain delay. The node
// keeps working meanwhile, and /readyz tells load balancers to send no more.
func (n *Node) afterDrainDelay(ctx context.Context) (context.Context, context.CancelFunc) {
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	unwatch := context.AfterFunc(ctx, func() {
		defer stop()
		n.draining.Store(true)
		if delay := n.settings.DrainDelay; delay > 0 {
			n.settings.Logger.Info("draining; a second signal ends the process at once", "delay", delay)
			_ = limit.Sleep(running, delay) // a failure of the server ends the wait
		}
	})
	return running, func() { unwatch(); stop() }
}

func (n *Node) listen(ctx context.Context, group *errgroup.Group, listener net.Listener, handler http.Handler) {
	server := n.httpServer(handler)
	limit.Connections(server, n.settings.Overload.MaxConnections)
	group.Go(func() error { return httpconn.Serve(server, listener) })
	group.Go(func() error {
		<-ctx.Done()
		draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
		defer cancel()
		return server.Shutdown(draining)
	})
}

func (n *Node) httpServer(handler http.Handler) *http.Server {
	return &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      45 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    32 << 10,
		// Each stream is an open request, which the limit on connections does not count.
		HTTP2:    &http.HTTP2Config{MaxConcurrentStreams: 16, MaxReceiveBufferPerConnection: 256 << 10, MaxReceiveBufferPerStream: 256 << 10},
		ErrorLog: log.New(&serverLog{logger: n.settings.Logger}, "", 0),
	}
}

// serverLog takes net/http's error log. Any client can cause a line there, as by
// hanging up in a TLS handshake, so all but panics are logged at most once a second.
type serverLog struct {
	logger *slog.Logger
	lines  limit.Throttle
}

func (l *serverLog) Write(line []byte) (int, error) {
	text := strings.TrimSpace(string(line))
	if strings.HasPrefix(text, "http: panic") || strings.HasPrefix(text, "http2: panic") || l.lines.Due(time.Now()) {
		l.logger.Warn(text)
	}
	return len(line), nil
}

// ServeHTTP serves the public address: the client API, /play and, unless it has an
// address of its own, /admin. They share no middleware, so that the client API's
// CORS cannot open the operators' routes to other sites.
func (n *Node) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w = n.settings.PublicURL.Mount(w, r)
	monitor.SetRequestID(w, r)
	switch {
	case n.settings.AdminListener == nil && isUnder("/admin", r):
		n.admin.ServeHTTP(w, r)
	case n.settings.AdminListener == nil && isForMonitor(r):
		n.guardedMetrics.ServeHTTP(w, r)
	case isUnder("/play", r):
		n.play.ServeHTTP(w, r)
	case isUnder(cluster.Root, r):
		n.cluster.ServeHTTP(w, r)
	case isHome(r):
		n.serveHome(w, r)
	case n.signIn.ServeVerificationFile(w, r):
	default:
		n.api.ServeHTTP(w, r)
	}
}

// serveAdminAddress asks no token for metrics, since the operator keeps that address private.
func (n *Node) serveAdminAddress(w http.ResponseWriter, r *http.Request) {
	w = n.settings.PublicURL.Mount(w, r)
	monitor.SetRequestID(w, r)
	switch {
	case isForMonitor(r):
		n.metrics.ServeHTTP(w, r)
	case isHome(r):
		redirectTo("/admin", w, r)
	default:
		n.admin.ServeHTTP(w, web.Private(r))
	}
}

func isForMonitor(r *http.Request) bool {
	return r.URL.Path == "/metrics" || isUnder("/debug/pprof", r)
}

func isUnder(root string, r *http.Request) bool {
	rest, ok := strings.CutPrefix(r.URL.Path, root)
	return ok && (rest == "" || rest[0] == '/')
}
