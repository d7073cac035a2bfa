package desk

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/lottery"
)

// CampaignSummary is a published campaign in a list.
type CampaignSummary struct {
	ID          string    `json:"id"`
	Name        string    `json:"name"`
	Revision    int64     `json:"revision"`
	TimeZone    string    `json:"time_zone"`
	Start       time.Time `json:"start"`
	End         time.Time `json:"end"`
	Currency    string    `json:"currency,omitempty"`
	Paused      bool      `json:"paused"`
	PausedTasks []string  `json:"paused_tasks"`
}

// CampaignList holds all published campaigns, by id.
type CampaignList struct {
	Campaigns []CampaignSummary `json:"campaigns"`
}

// Campaigns lists the published campaigns, past and future too.
func (d *Desk) Campaigns(ctx context.Context, actor Actor) (CampaignList, error) {
	if err := actor.require(view); err != nil {
		return CampaignList{}, err
	}
	published, err := d.ledger.Published(ctx)
	if err != nil {
		return CampaignList{}, err
	}
	list := make([]CampaignSummary, len(published))
	for i, id := range slices.Sorted(maps.Keys(published)) {
		if list[i], err = d.summarize(ctx, id, published[id]); err != nil {
			return CampaignList{}, err
		}
	}
	return CampaignList{list}, nil
}

func (d *Desk) summarize(ctx context.Context, id string, number int64) (CampaignSummary, error) {
	revision, err := d.publisher.campaigns.Revision(ctx, id, number)
	if err != nil {
		return CampaignSummary{}, err
	}
	return d.summarizeRevision(ctx, revision)
}

func (d *Desk) summarizeRevision(ctx context.Context, revision *config.Revision) (CampaignSummary, error) {
	tasks, err := d.ledger.Paused(ctx, revision.Campaign.ID)
	paused := len(tasks) > 0 && tasks[0] == ""
	if paused {
		tasks = tasks[1:]
	}
	c := revision.Campaign
	return CampaignSummary{c.ID, c.Name, revision.Number, c.Zone.String(), c.Start.UTC(), c.End.UTC(), c.Currency.Code, paused, tasks}, err
}

// Books accounts for a campaign's budget.
func (d *Desk) Books(ctx context.Context, actor Actor, campaign Ref) (lottery.Books, error) {
	if err := actor.require(view); err != nil {
		return lottery.Books{}, err
	}
	return d.ledger.Books(ctx, campaign.ID)
}
