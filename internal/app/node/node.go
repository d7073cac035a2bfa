// Package node wires the packages into one running server, and opens the same
// stores for commands.
package node

import (
	"context"
	"errors"
	"net/http"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/cache"
	"github.com/redrain/redrain/collector"
	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/app/api"
	"github.com/redrain/redrain/internal/app/cluster"
	"github.com/redrain/redrain/internal/app/monitor"
	"github.com/redrain/redrain/internal/app/play"
	"github.com/redrain/redrain/internal/pressure"
	"github.com/redrain/redrain/internal/sqldb"
)

// Node is one server: the builder, the collector, the ledger and the routes.
type Node struct {
	api, admin, cluster http.Handler
	play                *play.Site
	// metrics are for the admin address, and guardedMetrics for the public one.
	metrics, guardedMetrics http.Handler

	name       string
	settings   Settings
	connection connection
	cache      *cache.Cache[*api.View]
	collector  *collector.Collector
	router     *cluster.Router
	pressure   *pressure.Governor
	// stopping ends when Serve starts to shut down.
	stopping               context.Context
	draining, ledgerUnread atomic.Bool
}

// Open maps the last generation. Only a node without one needs its database
// in order to start.
func Open(ctx context.Context, settings Settings) (_ *Node, err error) {
	if err := checkEmbedded(ctx, settings); err != nil && !sqldb.IsDiskFull(err) { // opening the stores checks again
		return nil, err
	}
	n := &Node{settings: settings, router: cluster.NewRouter(settings.Cluster.Advertise, settings.Cluster.Secret), stopping: ctx}
	n.connection.join, n.pressure = n.join, pressure.New(settings.Overload.Step, settings.Logger)
	door := admin.HandlerOptions{Desk: n.connection.desk, Tiles: settings.Tiles, Proxies: settings.Limits.Proxies, Now: settings.Now, Logger: settings.Logger}
	if n.admin, err = admin.NewHandler(door); err != nil {
		return nil, err
	}
	if n.play, err = play.New(play.Options{Tiles: settings.Tiles, Images: n.images, Logger: settings.Logger}); err != nil {
		return nil, err
	}
	n.cache, err = cache.Open(cache.Options[*api.View]{
		Dir: filepath.Join(settings.DataDir, segmentsDir), Parts: n.connection.parts(), Load: api.LoadView,
		Follow: settings.Cluster.sources(), Version: versionOf, Logger: settings.Logger, Now: settings.Now,
	})
	if err != nil {
		return nil, err
	}
	if n.name, err = nameOf(settings.DataDir); err != nil {
		return nil, errors.Join(err, n.cache.Close())
	}
	if err := n.connectAtStart(ctx); err != nil {
		return nil, errors.Join(err, n.cache.Close())
	}
	n.collector = collector.New(collector.Options{Read: n.connection.counters, Layout: n.layout, Relaxed: n.servesOlderCounts, Now: settings.Now, Logger: settings.Logger})
	watch := monitor.New()
	n.metrics = watch.Handler()
	n.guardedMetrics = admin.Guard(door, n.metrics)
	watch.Watch(n.reportNode)
	if len(settings.Cluster.Follow) == 0 {
		watch.Watch(n.reportLedger)
	}
	options := api.Options{
		Cache: n.cache, Collector: n.collector, Backend: n.connection.backend, Limits: settings.Limits,
		Pressure: n.pressure, Monitor: watch, Now: settings.Now, Logger: settings.Logger,
	}
	options.Draining = n.draining.Load
	if settings.Cluster.Advertise != "" {
		options.Forward = n.router.Forward
	}
	n.api = api.New(options)
	n.cluster = n.clusterRoutes(api.Forwarded(n.api))
	return n, nil
}

// connectAtStart lets neither a database that is away nor a full disk keep the
// last generation from serving.
func (n *Node) connectAtStart(ctx context.Context) error {
	if !n.cache.Status().Serving {
		return n.connection.open(ctx, n.settings)
	}
	if n.settings.DatabaseURL == "" && n.settings.Cluster.RedisURL == "" {
		if err := n.connection.open(ctx, n.settings); !sqldb.IsDiskFull(err) {
			return err
		}
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, reconnectInterval)
	defer cancel()
	if err := n.connection.open(ctx, n.settings); isFinal(err) {
		return err
	}
	return nil
}

func (n *Node) layout() *collector.Layout {
	lease, ok := n.cache.Acquire()
	if !ok {
		return nil
	}
	defer lease.Release()
	return lease.View().Layout
}

// campaignsEndingAfter reads the serving catalog, whose campaigns outlive a lease.
func (n *Node) campaignsEndingAfter(since time.Time) (campaigns []*config.Campaign) {
	lease, ok := n.cache.Acquire()
	if !ok {
		return nil
	}
	defer lease.Release()
	for _, revision := range lease.View().Catalog.All() {
		if revision.Campaign.End.After(since) {
			campaigns = append(campaigns, revision.Campaign)
		}
	}
	return campaigns
}

// images returns the logos and prize images of the campaigns that have not ended.
func (n *Node) images() (urls []string) {
	for _, campaign := range n.campaignsEndingAfter(n.settings.Now()) {
		for _, merchant := range campaign.Merchants {
			urls = append(urls, merchant.Logo)
		}
		for _, prize := range campaign.Prizes {
			urls = append(urls, prize.Image)
		}
	}
	return urls
}

// Now reads the node's clock.
func (n *Node) Now() time.Time { return n.settings.Now() }

// HostDemo lets anyone play on /play as a guest.
func (n *Node) HostDemo(demo play.Demo) { n.play.HostDemo(demo) }

// Connect returns the node's stores, and opens them if need be.
// Serve connects by itself.
func (n *Node) Connect(ctx context.Context) (*Stores, error) {
	if stores, err := n.connection.get(); err == nil {
		return stores, nil
	}
	if err := n.connection.open(ctx, n.settings); err != nil {
		return nil, err
	}
	return n.connection.get()
}

// SetUpKey returns the key of a link that makes the first owner, or "" if there
// is an account or the database has not been reached.
func (n *Node) SetUpKey(ctx context.Context) (string, error) {
	if stores := n.connection.stores.Load(); stores != nil {
		return stores.Desk.SetUpKey(ctx)
	}
	return "", nil
}

// Refresh brings the generation and the counts up to date now.
func (n *Node) Refresh(ctx context.Context) error {
	if err := n.cache.Refresh(ctx); err != nil {
		return err
	}
	return n.collector.Refresh(ctx)
}

// Close releases the node's files. Serve must have returned.
func (n *Node) Close() error {
	n.leave()
	return errors.Join(n.cache.Close(), n.connection.close())
}
