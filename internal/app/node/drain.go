package node

import (
	"context"
	"time"
)

// afterDrainDelay returns a context that outlasts ctx by the drain delay. The
// node works on meanwhile, and /readyz tells load balancers to send no more.
func (n *Node) afterDrainDelay(ctx context.Context) (context.Context, context.CancelFunc) {
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		defer stop()
		select {
		case <-ctx.Done():
		case <-running.Done():
			return
		}
		n.draining.Store(true)
		if delay := n.settings.DrainDelay; delay > 0 {
			n.settings.Logger.Info("draining; a second signal ends the process at once", "delay", delay)
			select {
			case <-time.After(delay):
			case <-running.Done():
			}
		}
	}()
	return running, stop
}
