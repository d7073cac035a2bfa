package node

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/limit"
	"github.com/redrain/redrain/internal/pressure"
	"github.com/redrain/redrain/lottery"
)

const (
	expiryInterval     = 2 * time.Second
	sweepInterval      = 5 * time.Minute
	reportInterval     = 2 * time.Second
	joinInterval       = 2 * time.Second
	forcedStepInterval = 500 * time.Millisecond
	// Pruning reads all players, so it is rare, and waits until the start is over.
	pruneInterval = 6 * time.Hour
	pruneDelay    = time.Minute
	// jobTimeout ends a run that the database will never answer.
	jobTimeout = 30 * time.Second
)

// work runs the background jobs until ctx ends.
func (n *Node) work(ctx context.Context, stores *Stores) {
	var workers sync.WaitGroup
	defer workers.Wait()
	every := func(interval, timeout time.Duration, what string, job func(context.Context) error) {
		workers.Go(func() { n.repeat(ctx, interval, timeout, what, job) })
	}
	every(expiryInterval, jobTimeout, "expire awards", stores.Ledger.Expire)
	every(reportInterval, jobTimeout, "save the counts of draws", stores.Ledger.SaveActivity)
	// These two are apart, so that a slow report cannot let the membership expire,
	// and a node that cannot join still shows on the status page.
	every(reportInterval, jobTimeout, "report this node's status", func(ctx context.Context) error { return n.heartbeat(ctx, stores.Ledger) })
	every(joinInterval, 2*joinInterval, "stay in the cluster", func(ctx context.Context) error { return n.join(ctx, stores) })
	every(forcedStepInterval, 5*time.Second, "read the forced overload step", func(ctx context.Context) error {
		forced, err := stores.Desk.Overload(ctx, admin.Actor{Role: admin.Viewer})
		if err == nil { // or else the last choice stays in force
			n.pressure.Force(pressure.Choice(forced.Step))
		}
		return err
	})
	workers.Go(func() {
		stores.Ledger.DeliverWebhooks(ctx, lottery.WebhookOptions{Endpoints: n.settings.Endpoints, Node: n.name, Logger: n.settings.Logger})
	})
	if stores.WeChat != nil {
		workers.Go(func() { stores.WeChat.Run(ctx) })
	}
	if n.builds() {
		every(sweepInterval, sweepInterval, "delete old points", stores.Places.Sweep)
		_ = limit.Sleep(ctx, pruneDelay) // the job sees an end of ctx
		every(pruneInterval, pruneInterval, "prune old data", func(ctx context.Context) error {
			return errors.Join(stores.Desk.Prune(ctx), stores.Ledger.Prune(ctx))
		})
	}
}

// repeat runs a job at intervals. It logs only the first failure of an outage.
func (n *Node) repeat(ctx context.Context, interval, timeout time.Duration, what string, job func(context.Context) error) {
	for failing := false; ctx.Err() == nil; _ = limit.Sleep(ctx, interval) {
		running, cancel := context.WithTimeout(ctx, timeout)
		err := job(running)
		cancel()
		if err != nil && !failing && ctx.Err() == nil {
			n.settings.Logger.Warn("cannot "+what+"; trying again", "error", err)
		}
		failing = err != nil
	}
}

// followLoad sets the overload step from the waits for the CPU and the ledger, until ctx ends.
func (n *Node) followLoad(ctx context.Context) error {
	if n.settings.Overload.Step == "" {
		return nil
	}
	probe, err := pressure.NewProbe()
	if err != nil {
		return err
	}
	n.pressure.Run(ctx, func() pressure.Reading {
		reading := pressure.Reading{ForCPU: probe.Wait()}
		if stores, err := n.connected(); err == nil {
			reading.ForLedger = stores.Ledger.QueueTime()
		}
		return reading
	})
	return probe.Close()
}
