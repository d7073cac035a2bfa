package webhook

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"time"
)

const (
	// firstWarning leaves the other servers time to start.
	firstWarning = time.Minute
	warnEvery    = 15 * time.Minute
	maxUnserved  = 100
)

// Deliver serves endpoints as the named node until ctx ends.
func Deliver(ctx context.Context, o Outbox, endpoints []Endpoint, node string, logger *slog.Logger) {
	node, logger = cmp.Or(strings.ToValidUTF8(node, "?"), rand.Text()), cmp.Or(logger, slog.Default())
	var couriers sync.WaitGroup
	defer couriers.Wait()
	served := map[string]bool{}
	for _, endpoint := range endpoints {
		c, err := newCourier(o, endpoint, node, logger)
		if err == nil && served[endpoint.Name] {
			err = errors.New("there are two named " + endpoint.Name)
		}
		if err != nil {
			logger.Error("a webhook endpoint is left out", "error", err)
			continue
		}
		served[endpoint.Name] = true
		couriers.Go(func() { c.run(ctx) })
	}
	o.watchUnserved(ctx, served, logger)
}

func (o Outbox) watchUnserved(ctx context.Context, served map[string]bool, logger *slog.Logger) {
	for next := o.Now().Add(firstWarning); ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(idlePoll):
		}
		if o.Now().Before(next) {
			continue
		}
		next = o.Now().Add(warnEvery)
		if err := o.warnOfUnserved(ctx, served, logger); err != nil && ctx.Err() == nil {
			logger.Warn("cannot look for waiting webhooks", "error", err)
		}
	}
}

// warnOfUnserved hops from name to name in the index, as millions may be waiting.
func (o Outbox) warnOfUnserved(ctx context.Context, served map[string]bool, logger *slog.Logger) error {
	states, err := o.states(ctx)
	if err != nil {
		return err
	}
	name := ""
	for range maxUnserved {
		var next []string
		err := o.DB.SelectContext(ctx, &next, "SELECT endpoint FROM events WHERE delivery = 'pending' AND endpoint > ? ORDER BY endpoint LIMIT 1", name)
		if err != nil || len(next) == 0 {
			return err
		}
		if name = next[0]; !served[name] && states[name].Node == "" {
			logger.Warn("webhooks wait for an endpoint that no running server has in its settings", "endpoint", name)
		}
	}
	return nil
}
