package node

import (
	"context"
	"crypto/tls"
	"errors"
	"log"
	"net"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/redrain/redrain/internal/cork"
	"github.com/redrain/redrain/internal/limit"
)

const (
	// warmUp is how long a start waits to catch up before it serves what it has.
	warmUp = 250 * time.Millisecond
	// drainTimeout outlasts the longest that a draw waits for the ledger.
	drainTimeout = 20 * time.Second
)

// Serve runs the node until ctx ends, and then finishes the requests in hand.
func (n *Node) Serve(ctx context.Context, listener net.Listener) error {
	ctx, stop := n.afterDrainDelay(ctx)
	defer stop()
	group, ctx := errgroup.WithContext(ctx)
	n.stopping = ctx
	caughtUp := make(chan struct{})
	group.Go(func() error { return n.cache.Run(ctx) })
	group.Go(func() error { return n.followLoad(ctx) })
	group.Go(func() error {
		if err := n.connection.establish(ctx, n.settings); err != nil {
			return err
		}
		group.Go(func() error {
			// The builder and the collector report their own failures, and try again.
			_ = n.cache.CatchUp(ctx)
			_ = n.collector.Refresh(ctx)
			close(caughtUp)
			return nil
		})
		if stores, err := n.connection.get(); err == nil {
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
	n.listen(ctx, group, listener, n)
	if n.settings.AdminListener != nil {
		n.listen(ctx, group, n.settings.AdminListener, http.HandlerFunc(n.serveAdminAddress))
	}
	if err := group.Wait(); !errors.Is(err, http.ErrServerClosed) && !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

func (n *Node) listen(ctx context.Context, group *errgroup.Group, listener net.Listener, handler http.Handler) {
	server := n.httpServer(handler)
	if n.settings.Certificate != nil { // net/http must see the TLS connection itself, so nothing may wrap this
		listener = tls.NewListener(listener, n.settings.Certificate.Config())
	}
	limit.Connections(server, n.settings.Overload.MaxConnections)
	group.Go(func() error { return cork.Serve(server, listener) })
	group.Go(func() error {
		<-ctx.Done()
		draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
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
		// Each stream is a request in hand, which the limit on connections does not count.
		HTTP2:    &http.HTTP2Config{MaxConcurrentStreams: 16, MaxReceiveBufferPerConnection: 256 << 10, MaxReceiveBufferPerStream: 256 << 10},
		ErrorLog: log.New(&serverLog{logger: n.settings.Logger}, "", 0),
	}
}
