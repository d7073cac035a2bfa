package campaigns

import (
	"context"
	"io"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/audit"
	"github.com/redrain/redrain/lottery"
)

// CodePrize is a published coupon that takes a partner's codes.
type CodePrize struct {
	Campaign     string `json:"campaign"`
	CampaignName string `json:"campaign_name"`
	Prize        string `json:"prize"`
	PrizeName    string `json:"prize_name"`
	Test         bool   `json:"test,omitempty" doc:"The campaign is a test."`
}

// CodePrizeList holds them all, by campaign.
type CodePrizeList struct {
	Prizes []CodePrize `json:"prizes"`
}

var listCodePrizes = action.Route("GET /codes/prizes", action.View, "List the prizes that take a partner's codes")

// CodePrizes lists the prizes for which codes can be uploaded.
func (s *Service) CodePrizes(ctx context.Context, actor action.Actor) (CodePrizeList, error) {
	if err := listCodePrizes.Check(actor); err != nil {
		return CodePrizeList{}, err
	}
	revisions, _, err := s.published.Readable(ctx)
	prizes := []CodePrize{}
	for _, revision := range revisions {
		campaign := revision.Campaign
		for _, prize := range campaign.Prizes {
			if prize.ImportedCodes {
				prizes = append(prizes, CodePrize{campaign.ID, campaign.Name, prize.ID, prize.Name, campaign.Test})
			}
		}
	}
	return CodePrizeList{prizes}, err
}

var importCodes = action.NoRoute(action.Operate).Audited("codes.import", "Imported coupon codes",
	"Imported coupon codes for {prize} of {campaign}[, which went from {before.available} to {available} left]")

// ImportCodes adds a partner's codes to a prize.
func (s *Service) ImportCodes(ctx context.Context, actor action.Actor, file io.Reader, o lottery.CodeOptions) (report lottery.CodeReport, err error) {
	err = s.audit.RecordUnless(ctx, o.DryRun, actor, importCodes, o.Campaign+"/"+o.Prize, func() (audit.Effect, error) {
		report, err = s.ledger.ImportCodes(ctx, file, o)
		before, after := report.Available-report.Imported, report.Available
		return audit.ChangedIf(report.Imported > 0, map[string]int64{"available": before}, map[string]int64{"available": after}), err
	})
	return report, err
}
