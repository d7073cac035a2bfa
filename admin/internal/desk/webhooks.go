package desk

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/redrain/redrain/lottery"
)

// Backlog says what waits for one endpoint.
type Backlog struct {
	Endpoint      string    `json:"endpoint"`
	Pending       int64     `json:"pending"`
	GaveUp        int64     `json:"gave_up"`
	OldestPending time.Time `json:"oldest_pending,omitzero"`
	Off           bool      `json:"off" doc:"It answered 410, and gets nothing until it is enabled."`
	Node          string    `json:"node,omitempty" doc:"The server that delivers to it; absent if none does."`
}

// WebhookStatus holds the endpoints that were ever served or have events waiting.
type WebhookStatus struct {
	Endpoints []Backlog `json:"endpoints"`
}

// WebhookStatus says how far behind each endpoint is.
func (d *Desk) WebhookStatus(ctx context.Context, actor Actor) (WebhookStatus, error) {
	if err := actor.require(view); err != nil {
		return WebhookStatus{}, err
	}
	backlogs, err := d.ledger.Backlog(ctx)
	return WebhookStatus{describeAll(backlogs, func(b lottery.EndpointBacklog) Backlog {
		return Backlog{b.Endpoint, b.Pending, b.GaveUp, b.OldestPending, b.Off, b.Node}
	})}, err
}

// WebhookFilter selects events.
type WebhookFilter struct {
	Delivery string `query:"delivery" doc:"gave_up, which is the default, pending, delivered or unsent."`
	Endpoint string `query:"endpoint"`
	Campaign string `query:"campaign"`
	Page
}

// WebhookPage is a part of a list of events, the newest order's first.
type WebhookPage struct {
	Events     []Event `json:"events"`
	NextCursor *string `json:"next_cursor"`
}

// Webhooks lists events by how far they have got.
func (d *Desk) Webhooks(ctx context.Context, actor Actor, f WebhookFilter) (WebhookPage, error) {
	err := cmp.Or(actor.require(view), checkChoice("delivery", f.Delivery, "gave_up", "pending", "delivered", "unsent"))
	if err == nil {
		err = cmp.Or(d.checkCampaign(ctx, f.Campaign), d.checkEndpoint(ctx, f.Endpoint))
	}
	if err != nil {
		return WebhookPage{}, err
	}
	events, next, err := readPage(f.Page, lottery.Event.ID, func(limit int) ([]lottery.Event, error) {
		return d.ledger.Webhooks(ctx, lottery.WebhookFilter{
			Delivery: cmp.Or(f.Delivery, "gave_up"), Endpoint: f.Endpoint, Campaign: f.Campaign, Page: lottery.Page{Before: f.Cursor, Limit: limit},
		})
	})
	return WebhookPage{describeAll(events, describeEvent), next}, err
}

// checkEndpoint keeps a typing slip from reading as "nothing gave up".
func (d *Desk) checkEndpoint(ctx context.Context, name string) error {
	if name == "" {
		return nil
	}
	backlogs, err := d.ledger.Backlog(ctx)
	if err == nil && !slices.ContainsFunc(backlogs, func(b lottery.EndpointBacklog) bool { return b.Endpoint == name }) {
		return refuse(codeNotFound, "there is no webhook endpoint %.70q; the webhooks' status names those there are", name)
	}
	return err
}

// Replay names what to send again. Exactly one field is set.
type Replay struct {
	Event    string `json:"event,omitempty" doc:"The id of one event, whatever has become of it."`
	Endpoint string `json:"endpoint,omitempty" doc:"Instead: all events that gave up on this endpoint."`
}

// ReplayResult counts the events that are due again.
type ReplayResult struct {
	Replayed int64 `json:"replayed"`
}

// ReplayWebhooks sends events again, under their old ids.
func (d *Desk) ReplayWebhooks(ctx context.Context, actor Actor, in Replay) (result ReplayResult, err error) {
	err = d.record(ctx, actor, deed{operate, "webhooks.replay", cmp.Or(in.Event, in.Endpoint)}, func() (effect, error) {
		result.Replayed, err = d.ledger.ReplayWebhooks(ctx, lottery.Replay{Event: in.Event, Endpoint: in.Endpoint})
		return effect{result.Replayed > 0, nil, result}, err
	})
	return result, err
}

// EndpointRef names an endpoint of the server's settings.
type EndpointRef struct {
	Endpoint string `json:"endpoint"`
}

// Outcome says whether a request made a difference.
type Outcome struct {
	Changed bool `json:"changed"`
}

// EnableEndpoint turns an endpoint on again after a 410 turned it off.
func (d *Desk) EnableEndpoint(ctx context.Context, actor Actor, in EndpointRef) (result Outcome, err error) {
	err = d.record(ctx, actor, deed{operate, "webhooks.enable", in.Endpoint}, func() (effect, error) {
		result.Changed, err = d.ledger.EnableEndpoint(ctx, in.Endpoint)
		return flipped("off", false, result.Changed), err
	})
	return result, err
}
