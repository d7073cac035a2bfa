package admin

import (
	"context"
	"maps"
	"slices"
)

// CodePrize is a published coupon that takes a partner's codes.
type CodePrize struct {
	Campaign     string `json:"campaign"`
	CampaignName string `json:"campaign_name"`
	Prize        string `json:"prize"`
	PrizeName    string `json:"prize_name"`
}

// CodePrizeList holds them all, by campaign.
type CodePrizeList struct {
	Prizes []CodePrize `json:"prizes"`
}

// CodePrizes lists the prizes for which codes can be uploaded.
func (d *Desk) CodePrizes(ctx context.Context, actor Actor) (CodePrizeList, error) {
	if err := actor.require(view); err != nil {
		return CodePrizeList{}, err
	}
	published, err := d.ledger.Published(ctx)
	if err != nil {
		return CodePrizeList{}, err
	}
	prizes := []CodePrize{}
	for _, id := range slices.Sorted(maps.Keys(published)) {
		revision, err := d.publisher.Campaigns.Revision(ctx, id, published[id])
		if err != nil {
			return CodePrizeList{}, err
		}
		for _, prize := range revision.Campaign.Prizes {
			if prize.ImportedCodes {
				prizes = append(prizes, CodePrize{id, revision.Campaign.Name, prize.ID, prize.Name})
			}
		}
	}
	return CodePrizeList{prizes}, nil
}
