package desk

import "context"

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
	campaigns, err := d.publishedCampaigns(ctx)
	prizes := []CodePrize{}
	for _, campaign := range campaigns {
		for _, prize := range campaign.Prizes {
			if prize.ImportedCodes {
				prizes = append(prizes, CodePrize{campaign.ID, campaign.Name, prize.ID, prize.Name})
			}
		}
	}
	return CodePrizeList{prizes}, err
}
