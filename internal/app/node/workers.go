package node

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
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

// nameOf tells a server from all others, and stays the same when it restarts,
// so that it takes its own work back at once. Only one server uses a folder.
// The host and the path go in too, in case someone has copied the folder.
func nameOf(dataDir string) (string, error) {
	path, err := filepath.Abs(filepath.Join(dataDir, "node-id"))
	if err != nil {
		return "", err
	}
	id, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(id) == 0 {
		id = []byte(rand.Text())
		err = os.WriteFile(path, id, 0o600)
	}
	host, hostErr := os.Hostname()
	sum := sha256.Sum256(append(id, host+path...))
	return fmt.Sprintf("%.40s-%x", host, sum[:6]), errors.Join(err, hostErr)
}
