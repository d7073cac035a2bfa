package desk

import (
	"context"

	"github.com/redrain/redrain/config"
)

// resolve holds a campaign against the imported places, and fixes its pools.
// Its tasks keep the districts that they have in kept, unless that is nil.
func (p *Publisher) resolve(ctx context.Context, campaign *config.Campaign, kept *config.Revision) (_ *config.Revision, warnings []config.Problem, err error) {
	facts, err := p.facts(ctx, campaign)
	if err != nil {
		return nil, nil, err
	}
	return campaign.ResolveKeeping(facts, kept)
}

// checkDraft resolves a campaign as its review will.
func (p *Publisher) checkDraft(ctx context.Context, campaign *config.Campaign) error {
	current, err := p.current(ctx, campaign.ID)
	if err == nil {
		_, _, err = p.resolve(ctx, campaign, current)
	}
	return err
}

// Imported tells what a simulation of a campaign would find: places, and unused codes by prize.
func (d *Desk) Imported(ctx context.Context, actor Actor, campaign *config.Campaign) (facts config.Facts, codes map[string]int64, err error) {
	if err := actor.require(view); err != nil {
		return facts, nil, err
	}
	if facts, err = d.publisher.facts(ctx, campaign); err != nil {
		return facts, nil, err
	}
	codes, err = d.publisher.codes(ctx, campaign.ID)
	return facts, codes, err
}

// facts tells what has been imported, with a census of the campaign's sets.
func (p *Publisher) facts(ctx context.Context, campaign *config.Campaign) (config.Facts, error) {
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
			if set.Chains, err = p.places.CensusByChain(ctx, id); err != nil {
				return facts, err
			}
			set.Districts = map[string]int64{}
			for chain, points := range set.Chains {
				set.Districts[chain.Smallest()] += points
			}
			facts.Sets[id] = set
		}
	}
	return facts, nil
}

// codes counts the imported codes that no player has, for each published prize of a campaign that takes them.
func (p *Publisher) codes(ctx context.Context, campaignID string) (map[string]int64, error) {
	revision, err := p.current(ctx, campaignID)
	if err != nil || revision == nil {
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
