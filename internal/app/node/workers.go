package node

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/redrain/redrain/lottery"
)

const (
	expiryInterval = 2 * time.Second
	sweepInterval  = 5 * time.Minute
	reportInterval = 2 * time.Second
	// Pruning walks all players, so it is rare, and lets a start go first.
	pruneInterval = 6 * time.Hour
	pruneDelay    = time.Minute
	// choreTimeout, or a longer interval, ends a turn that the database will never answer.
	choreTimeout = 30 * time.Second
)

// work does all that no request asks for, until ctx ends.
func (n *Node) work(ctx context.Context, stores *Stores) {
	var workers sync.WaitGroup
	workers.Go(func() { n.repeat(ctx, "expire awards", expiryInterval, stores.Ledger.Expire) })
	workers.Go(func() { n.repeat(ctx, "save the counts of draws", reportInterval, stores.Ledger.SaveActivity) })
	workers.Go(func() {
		n.repeat(ctx, "report this node's status", reportInterval, func(ctx context.Context) error { return n.heartbeat(ctx, stores.Ledger) })
	})
	workers.Go(func() { n.stayJoined(ctx, stores) })
	workers.Go(func() { n.followOperators(ctx, stores) })
	if len(n.settings.Cluster.Follow) == 0 {
		workers.Go(func() { n.repeat(ctx, "delete old points", sweepInterval, stores.Places.Sweep) })
		workers.Go(func() { n.prune(ctx, stores) })
	}
	workers.Go(func() {
		stores.Ledger.DeliverWebhooks(ctx, lottery.WebhookOptions{Endpoints: n.settings.Endpoints, Node: n.name, Logger: n.settings.Logger})
	})
	if stores.WeChat != nil {
		workers.Go(func() { stores.WeChat.Run(ctx) })
	}
	workers.Wait()
}

func (n *Node) prune(ctx context.Context, stores *Stores) {
	select {
	case <-time.After(pruneDelay):
	case <-ctx.Done():
	}
	n.repeat(ctx, "prune old data", pruneInterval, func(ctx context.Context) error {
		return errors.Join(stores.Desk.Prune(ctx), stores.Ledger.Prune(ctx))
	})
}

// repeat logs a chore's failure once, not at every turn of an outage.
func (n *Node) repeat(ctx context.Context, what string, interval time.Duration, chore func(context.Context) error) {
	for failing := false; ctx.Err() == nil; {
		turn, cancel := context.WithTimeout(ctx, max(interval, choreTimeout))
		err := chore(turn)
		cancel()
		if err != nil && !failing && ctx.Err() == nil {
			n.settings.Logger.Warn("cannot "+what+"; trying again", "error", err)
		}
		failing = err != nil
		select {
		case <-time.After(interval):
		case <-ctx.Done():
		}
	}
}
