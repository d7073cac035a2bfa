package admin

import (
	"context"

	"github.com/redrain/redrain/config"
)

// resolve holds a campaign against the imported places, and fixes its pools.
func (p *Publisher) resolve(ctx context.Context, campaign *config.Campaign) (_ *config.Revision, warnings []config.Problem, err error) {
	facts, err := p.Facts(ctx, campaign)
	if err != nil {
		return nil, nil, err
	}
	return campaign.Resolve(facts)
}

// Facts tells what has been imported, with a census of the campaign's sets.
func (p *Publisher) Facts(ctx context.Context, campaign *config.Campaign) (config.Facts, error) {
	facts := config.Facts{Sets: map[string]config.SetFacts{}, Districts: map[string]bool{}}
	districts, err := p.places.DistrictIDs(ctx)
	if err != nil {
		return facts, err
	}
	for _, id := range districts {
		facts.Districts[id] = true
	}
	sets, err := p.places.Sets(ctx)
	if err != nil {
		return facts, err
	}
	for _, set := range sets {
		facts.Sets[set.ID] = config.SetFacts{Points: set.Points}
	}
	for _, id := range campaign.Sets() {
		if set, ok := facts.Sets[id]; ok {
			if set.Districts, err = p.places.Census(ctx, id); err != nil {
				return facts, err
			}
			facts.Sets[id] = set
		}
	}
	return facts, nil
}

// Codes counts the imported codes that no player has, for each published prize of a campaign that takes them.
func (p *Publisher) Codes(ctx context.Context, campaignID string) (map[string]int64, error) {
	published, err := p.ledger.Published(ctx)
	if err != nil || published[campaignID] == 0 {
		return nil, err
	}
	revision, err := p.campaigns.Revision(ctx, campaignID, published[campaignID])
	if err != nil {
		return nil, err
	}
	usage, err := p.ledger.Usage(ctx, revision)
	codes := map[string]int64{}
	for _, prize := range revision.Campaign.Prizes {
		if prize.ImportedCodes {
			codes[prize.ID] = usage[prize.ID].CodesLeft
		}
	}
	return codes, err
}
