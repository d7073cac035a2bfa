package lottery

import (
	"context"
	"log/slog"

	"github.com/redrain/redrain/lottery/internal/webhook"
)

type (
	// Endpoint is a receiver of webhooks: a Name, a URL, its Secrets, and the
	// limits PerSecond and Concurrency, which hold for the whole cluster.
	Endpoint = webhook.Endpoint
	// EndpointBacklog says what waits for one endpoint, and who serves it.
	EndpointBacklog = webhook.Backlog
)

// WebhookOptions say where a server delivers.
type WebhookOptions struct {
	Endpoints []Endpoint
	// Node names this server. It must be unique among the live ones. If it is
	// the same after a crash, delivery goes on at once and not after 30 s.
	Node string
	// Logger is slog's default if nil.
	Logger *slog.Logger
}

// DeliverWebhooks sends events to their endpoints, each at least once, until
// ctx ends. It outlasts outages of the database. An endpoint that fails its
// Check is logged and left out.
func (l *Ledger) DeliverWebhooks(ctx context.Context, options WebhookOptions) {
	webhook.Deliver(ctx, l.outbox(), options.Endpoints, options.Node, options.Logger)
}

// WebhookFilter selects events. An empty field selects all.
type WebhookFilter struct {
	// Delivery is pending, delivered, gave_up or unsent.
	Delivery, Endpoint, Campaign string
	// Page's Before is the ID of the last event of the previous page. Its Limit
	// is 100 if 0, and at most 10,000.
	Page
}

// Webhooks returns a page of events, the newest award's first.
func (l *Ledger) Webhooks(ctx context.Context, filter WebhookFilter) ([]Event, error) {
	return l.outbox().List(ctx, webhook.Filter{
		Delivery: filter.Delivery, Endpoint: filter.Endpoint, Campaign: filter.Campaign, Before: filter.Before, Limit: filter.Limit,
	})
}

// Replay names what to send again. Exactly one field is set.
type Replay struct {
	// Event is the ID of one event, whatever has become of it.
	Event string
	// Endpoint stands for all of its events that gave up.
	Endpoint string
}

// ReplayWebhooks makes events due now, under their old ids and with all their
// retries again. A request to pay is still sent only if its order awaits it.
func (l *Ledger) ReplayWebhooks(ctx context.Context, replay Replay) (count int64, err error) {
	return l.outbox().Replay(ctx, replay.Event, replay.Endpoint)
}

// Backlog lists, by name, the endpoints that were ever served or have events waiting.
func (l *Ledger) Backlog(ctx context.Context) ([]EndpointBacklog, error) {
	return l.outbox().Backlog(ctx)
}

// EnableEndpoint turns an endpoint on again, on all nodes, after a 410 turned it off.
func (l *Ledger) EnableEndpoint(ctx context.Context, name string) (changed bool, err error) {
	return l.outbox().Enable(ctx, name)
}

func (l *Ledger) outbox() webhook.Outbox { return webhook.Outbox{DB: l.db, Now: l.now} }
