package node

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/collector"
	"github.com/redrain/redrain/internal/app/api"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery"
)

const reconnectInterval = time.Second

var errNotConnected = errors.New("the database has not been reached since the start")

// connection hands out the stores once they are open. A node can so serve the
// map from its last generation while the database is away.
type connection struct {
	stores atomic.Pointer[Stores]
	// join must succeed before the stores are handed out.
	join func(context.Context, *Stores) error
}

func (c *connection) get() (*Stores, error) {
	if stores := c.stores.Load(); stores != nil {
		return stores, nil
	}
	return nil, errNotConnected
}

func (c *connection) open(ctx context.Context, settings Settings) error {
	stores, err := OpenStores(ctx, settings)
	if err != nil {
		return err
	}
	if err := c.join(ctx, stores); err != nil || !c.stores.CompareAndSwap(nil, stores) { // another caller may have been quicker
		return errors.Join(err, stores.Close())
	}
	stores.warnOfDoubts(ctx, settings.Logger)
	return nil
}

// isFinal reports whether trying to open the stores again is of no use.
func isFinal(err error) bool {
	return errors.Is(err, lottery.ErrOtherRedis) || errors.Is(err, sqldb.ErrNewer)
}

// establish tries until the stores are open, ctx ends or the refusal is final.
func (c *connection) establish(ctx context.Context, settings Settings) error {
	for warned := false; c.stores.Load() == nil && ctx.Err() == nil; warned = true {
		err := c.open(ctx, settings)
		if err == nil || isFinal(err) {
			return err
		}
		if !warned {
			settings.Logger.Warn("cannot open the stores; serving the last generation and trying again", "error", err)
		}
		select {
		case <-time.After(reconnectInterval):
		case <-ctx.Done():
		}
	}
	return nil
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
