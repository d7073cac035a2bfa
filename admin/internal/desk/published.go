package desk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/redrain/redrain/config"
)

// Terms returns the revision of a campaign that is in force.
func (d *Desk) Terms(ctx context.Context, actor Actor, campaign Ref) (*config.Revision, error) {
	if err := actor.require(view); err != nil {
		return nil, err
	}
	return d.publisher.Published(ctx, campaign.ID)
}

// publishedCampaigns returns the terms in force, by id.
func (d *Desk) publishedCampaigns(ctx context.Context) (campaigns []*config.Campaign, err error) {
	revisions, err := d.publishedRevisions(ctx)
	for _, revision := range revisions {
		campaigns = append(campaigns, revision.Campaign)
	}
	return campaigns, err
}

// publishedRevisions fails if any cannot be read.
func (d *Desk) publishedRevisions(ctx context.Context) ([]*config.Revision, error) {
	revisions, unreadable, err := d.publisher.inForce(ctx)
	return revisions, errors.Join(append(unreadable, err)...)
}

// inForce returns the published revisions by their campaigns' ids, and why any
// cannot be read. What only warns must go on without those.
func (p *Publisher) inForce(ctx context.Context) (revisions []*config.Revision, unreadable []error, err error) {
	published, err := p.ledger.Published(ctx)
	for _, id := range slices.Sorted(maps.Keys(published)) {
		if revision, err := p.campaigns.Revision(ctx, id, published[id]); err != nil {
			unreadable = append(unreadable, fmt.Errorf("campaign %s cannot be read: %w", id, err))
		} else {
			revisions = append(revisions, revision)
		}
	}
	return revisions, unreadable, cmp.Or(err, ctx.Err())
}

// MerchantNames returns the names of the published campaigns' merchants, by id.
// Campaigns that give one id different names have them all listed.
func (d *Desk) MerchantNames(ctx context.Context, actor Actor) (map[string][]string, error) {
	if err := actor.require(view); err != nil {
		return nil, err
	}
	campaigns, err := d.publishedCampaigns(ctx)
	names := map[string][]string{}
	for _, campaign := range campaigns {
		for _, merchant := range campaign.Merchants {
			if !slices.Contains(names[merchant.ID], merchant.Name) {
				names[merchant.ID] = append(names[merchant.ID], merchant.Name)
			}
		}
	}
	return names, err
}

// checkCampaign passes a published campaign, and none.
func (d *Desk) checkCampaign(ctx context.Context, id string) error {
	published, err := d.ledger.Published(ctx)
	if err == nil && id != "" && published[id] == 0 {
		return refuse(codeNotFound, "there is no campaign %.70q", id)
	}
	return err
}
