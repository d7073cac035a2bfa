package node

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/cache"
	"github.com/redrain/redrain/collector"
	"github.com/redrain/redrain/internal/app/api"
)

const reconnectInterval = time.Second

var errNotConnected = errors.New("the database has not been reached since the start")

// connection hands out the stores once they are open. A node can so serve the
// map from its last generation while the database is away.
type connection struct {
	stores atomic.Pointer[Stores]
}

func (c *connection) get() (*Stores, error) {
	if stores := c.stores.Load(); stores != nil {
		return stores, nil
	}
	return nil, errNotConnected
}

func (c *connection) open(ctx context.Context, settings Settings) error {
	stores, err := OpenStores(ctx, settings)
	if err == nil && !c.stores.CompareAndSwap(nil, stores) {
		return stores.Close() // another caller was quicker
	}
	return err
}

// establish tries until the stores are open or ctx ends.
func (c *connection) establish(ctx context.Context, settings Settings) {
	for warned := false; c.stores.Load() == nil && ctx.Err() == nil; warned = true {
		err := c.open(ctx, settings)
		if err == nil {
			return
		}
		if !warned {
			settings.Logger.Warn("cannot open the database; serving the last generation and trying again", "error", err)
		}
		select {
		case <-time.After(reconnectInterval):
		case <-ctx.Done():
		}
	}
}

func (c *connection) close() error {
	if stores := c.stores.Swap(nil); stores != nil {
		return stores.Close()
	}
	return nil
}

func (c *connection) backend() (api.Backend, error) {
	stores, err := c.get()
	if err != nil {
		return api.Backend{}, err
	}
	return api.Backend{Ledger: stores.Ledger, Tokens: stores.Tokens, WeChat: stores.WeChat}, nil
}

func (c *connection) desk() (*admin.Desk, error) {
	stores, err := c.get()
	if err != nil {
		return nil, err
	}
	return stores.Desk, nil
}

func (c *connection) counters(ctx context.Context, campaign string, round int64) (collector.Counters, error) {
	stores, err := c.get()
	if err != nil {
		return collector.Counters{}, err
	}
	counters, err := stores.Ledger.Counters(ctx, campaign, round)
	return collector.Counters(counters), err
}

func (c *connection) parts() []cache.Part {
	return []cache.Part{
		&latePart{name: "catalog", connection: c, of: func(s *Stores) cache.Part { return s.Campaigns.Part(s.Ledger.Published) }},
		&latePart{name: "places", connection: c, of: func(s *Stores) cache.Part { return s.Places.Part() }},
	}
}

// latePart stands in for a store's part, which exists only once the store is open.
type latePart struct {
	name       string
	connection *connection
	of         func(*Stores) cache.Part
	part       atomic.Pointer[cache.Part]
}

func (p *latePart) get() (cache.Part, error) {
	if p.part.Load() == nil {
		stores, err := p.connection.get()
		if err != nil {
			return nil, err
		}
		p.part.CompareAndSwap(nil, new(p.of(stores)))
	}
	return *p.part.Load(), nil
}

func (p *latePart) Name() string { return p.name }

func (p *latePart) Revision(ctx context.Context) (string, error) {
	part, err := p.get()
	if err != nil {
		return "", err
	}
	return part.Revision(ctx)
}

func (p *latePart) Build(ctx context.Context, build *cache.Build) (string, error) {
	part, err := p.get()
	if err != nil {
		return "", err
	}
	return part.Build(ctx, build)
}
