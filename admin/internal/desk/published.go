package desk

import (
	"context"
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

// publishedRevisions returns those in force, by their campaigns' ids.
func (d *Desk) publishedRevisions(ctx context.Context) (revisions []*config.Revision, err error) {
	published, err := d.ledger.Published(ctx)
	if err != nil {
		return nil, err
	}
	for _, id := range slices.Sorted(maps.Keys(published)) {
		revision, err := d.publisher.campaigns.Revision(ctx, id, published[id])
		if err != nil {
			return nil, err
		}
		revisions = append(revisions, revision)
	}
	return revisions, nil
}

// publishedCampaigns returns the terms in force, by id.
func (d *Desk) publishedCampaigns(ctx context.Context) (campaigns []*config.Campaign, err error) {
	revisions, err := d.publishedRevisions(ctx)
	for _, revision := range revisions {
		campaigns = append(campaigns, revision.Campaign)
	}
	return campaigns, err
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
