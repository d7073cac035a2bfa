package node

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/collector"
	"github.com/redrain/redrain/internal/app/api"
	"github.com/redrain/redrain/internal/app/token"
	"github.com/redrain/redrain/internal/limit"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery"
)

const reconnectInterval = time.Second

var errNotConnected = errors.New("the stores have not been opened since the start")

// Connect returns the node's stores, and opens them if need be. Serve connects by itself.
func (n *Node) Connect(ctx context.Context) (*Stores, error) {
	if stores := n.stores.Load(); stores != nil {
		return stores, nil
	}
	if err := n.openStores(ctx); err != nil {
		return nil, err
	}
	return n.connected()
}

// connected returns the stores once they are open. Until then, the node serves
// the map from its last generation.
func (n *Node) connected() (*Stores, error) {
	if stores := n.stores.Load(); stores != nil {
		return stores, nil
	}
	if cause := n.openFailure.Load(); cause != nil {
		return nil, fmt.Errorf("%w: %s", errNotConnected, *cause)
	}
	return nil, errNotConnected
}

// openStores makes the stores available only after the node has joined the cluster.
func (n *Node) openStores(ctx context.Context) (err error) {
	defer func() {
		if err != nil {
			n.openFailure.Store(new(err.Error()))
		}
	}()
	stores, err := OpenStores(ctx, n.settings)
	if err != nil {
		return err
	}
	if err := n.join(ctx, stores); err != nil || !n.stores.CompareAndSwap(nil, stores) { // another caller may have been quicker
		return errors.Join(err, stores.Close())
	}
	stores.ledgerDB.LogMembers(n.settings.Logger)
	warnings, _ := stores.ledgerDB.DurabilityWarnings(ctx) // it fails on an engine that has other settings for durability
	for _, warning := range warnings {
		n.settings.Logger.Warn("a power cut at the database could lose wins that players were told of", "because", warning)
	}
	return nil
}

// connectAtStart lets neither an unreachable database nor a full disk keep the
// last generation from serving.
func (n *Node) connectAtStart(ctx context.Context) error {
	if !n.cache.Status().Serving {
		return n.openStores(ctx)
	}
	if n.settings.DatabaseURL == "" && n.settings.Cluster.RedisURL == "" {
		if err := n.openStores(ctx); !sqldb.IsDiskFull(err) {
			return err
		}
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, reconnectInterval)
	defer cancel()
	if err := n.openStores(ctx); isFinal(err) {
		return err
	}
	return nil
}

// keepConnecting tries until the stores are open, ctx ends or the error is final.
func (n *Node) keepConnecting(ctx context.Context) error {
	for warned := false; n.stores.Load() == nil && ctx.Err() == nil; warned = true {
		err := n.openStores(ctx)
		if err == nil || isFinal(err) {
			return err
		}
		if !warned {
			n.settings.Logger.Warn("cannot open the stores; serving the last generation and trying again", "error", err)
		}
		_ = limit.Sleep(ctx, reconnectInterval) // the loop sees an end of ctx
	}
	return nil
}

// isFinal reports whether trying to open the stores again is of no use.
func isFinal(err error) bool {
	return errors.Is(err, lottery.ErrOtherRedis) || errors.Is(err, sqldb.ErrNewer)
}

func (n *Node) backend() (api.Backend, error) {
	stores, err := n.connected()
	if err != nil {
		return api.Backend{}, err
	}
	return api.Backend{Ledger: stores.Ledger, Tokens: stores.Tokens, WeChat: stores.WeChat}, nil
}

// tokens returns what gives the keyring. Unless a flag has the secret, there is none before the database is reached.
func (n *Node) tokens() func() *token.Keyring {
	var fromFlags *token.Keyring
	if n.settings.AppSecret != "" {
		fromFlags = n.settings.keyring(n.settings.AppSecret)
	}
	return func() *token.Keyring {
		if stores := n.stores.Load(); stores != nil {
			return stores.Tokens
		}
		return fromFlags
	}
}

func (n *Node) desk() (*admin.Desk, error) {
	stores, err := n.connected()
	if err != nil {
		return nil, err
	}
	return stores.Desk, nil
}

func (n *Node) counters(ctx context.Context, rounds map[string]int64) (map[string]collector.Counters, error) {
	stores, err := n.connected()
	if err != nil {
		return nil, err
	}
	read, err := stores.Ledger.CountersOf(ctx, rounds)
	all := make(map[string]collector.Counters, len(read))
	for id, counters := range read {
		all[id] = collector.Counters(counters)
	}
	return all, err
}
