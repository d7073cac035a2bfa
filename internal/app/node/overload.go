package node

import (
	"context"
	"time"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/pressure"
)

const forcedStepInterval = 500 * time.Millisecond

// OverloadSettings say how a node meets more than it can serve. With the zero
// value, only operators change its step, and only the lengths of queues are bounded.
type OverloadSettings struct {
	// Step is Auto to follow the load, or a step that overrules the operators too.
	Step           pressure.Choice
	MaxConnections int
}

// followLoad lets the waits for the CPU and the ledger choose the step, until ctx ends.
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
		if stores, err := n.connection.get(); err == nil {
			reading.ForLedger = stores.Ledger.QueueTime()
		}
		return reading
	})
	return probe.Close()
}

// followOperators keeps their last choice while the database is away.
func (n *Node) followOperators(ctx context.Context, stores *Stores) {
	n.repeat(ctx, "read the forced overload step", forcedStepInterval, func(ctx context.Context) error { return n.readForcedStep(ctx, stores) })
}

func (n *Node) readForcedStep(ctx context.Context, stores *Stores) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	forced, err := stores.Desk.Overload(ctx, admin.Actor{Role: admin.Viewer})
	if err == nil {
		n.pressure.Force(pressure.Choice(forced.Step))
	}
	return err
}

func (n *Node) servesOlderCounts() bool { return n.pressure.State().Step >= pressure.OlderCounts }
