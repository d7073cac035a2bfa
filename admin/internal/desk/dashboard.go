package desk

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/lottery"
)

// DashboardQuery names a campaign, and the stretch of it to show over time.
type DashboardQuery struct {
	Ref
	Range string `query:"range" doc:"1h, which is the default, 6h, 24h, 7d or all. It ends now, or with the campaign."`
}

// Dashboard is how a campaign is going. Its totals are exact, and at most a second old.
type Dashboard struct {
	CampaignSummary
	AsOf     time.Time `json:"as_of"`
	State    string    `json:"state" doc:"upcoming, live, between_rounds or ended. A pause is apart from it."`
	Until    time.Time `json:"until,omitzero" doc:"When that state ends."`
	Decimals int       `json:"decimals" doc:"Of the currency. Money is in minor units."`
	HoldList

	Wins        int64            `json:"wins"`
	Stock       int64            `json:"stock"`
	SpentMinor  int64            `json:"spent"`
	BudgetMinor int64            `json:"budget"`
	Coupons     int64            `json:"coupons" doc:"How many of the wins are coupons."`
	Redeemed    int64            `json:"redeemed"`
	Prizes      []PrizeStock     `json:"prizes"`
	Activity    lottery.Activity `json:"activity" doc:"A few seconds behind, and a crash can lose those."`
}

// PrizeStock is how far one prize has gone, over all districts and rounds.
type PrizeStock struct {
	Prize       string      `json:"prize"`
	Name        string      `json:"name"`
	Kind        config.Kind `json:"kind,omitempty" doc:"Absent if an edit has removed the prize."`
	Issued      int64       `json:"issued"`
	Stock       int64       `json:"stock"`
	SpentMinor  int64       `json:"spent"`
	BudgetMinor int64       `json:"budget"`
	CodesShort  int64       `json:"codes_short" doc:"How many more imported codes the stock calls for."`
}

// Dashboard reads counters and one index, and scans neither draws nor awards.
func (d *Desk) Dashboard(ctx context.Context, actor Actor, in DashboardQuery) (b Dashboard, err error) {
	if err := cmp.Or(actor.require(view), checkChoice("range", in.Range, "1h", "6h", "24h", "7d", "all")); err != nil {
		return b, err
	}
	stock, err := d.ledger.Stock(ctx, in.ID)
	if err != nil {
		return b, err
	}
	if b.CampaignSummary, err = d.summarizeRevision(ctx, stock.Revision); err != nil {
		return b, err
	}
	if b.HoldList, err = d.Holds(ctx, actor, HoldFilter{in.ID}); err != nil {
		return b, err
	}
	campaign := stock.Revision.Campaign
	b.AsOf, b.Decimals = stock.AsOf.UTC(), campaign.Currency.Decimals
	b.State, b.Until = stateAt(campaign, stock.AsOf)
	b.Redeemed = stock.Redeemed
	for _, prize := range prizeStocks(stock) {
		b.addPrize(prize)
	}
	hours := map[string]time.Duration{"": 1, "1h": 1, "6h": 6, "24h": 24, "7d": 7 * 24, "all": 0}[in.Range]
	b.Activity, err = d.ledger.Activity(ctx, campaign, hours*time.Hour)
	return b, err
}

// Prizes returns the part of a dashboard that says how far each prize has gone.
func (d *Desk) Prizes(ctx context.Context, actor Actor, campaign Ref) ([]PrizeStock, error) {
	if err := actor.require(view); err != nil {
		return nil, err
	}
	stock, err := d.ledger.Stock(ctx, campaign.ID)
	if err != nil {
		return nil, err
	}
	return prizeStocks(stock), nil
}

func stateAt(campaign *config.Campaign, now time.Time) (state string, until time.Time) {
	if round, open := campaign.RoundAt(now); open {
		return "live", round.End.UTC()
	}
	next, coming := campaign.NextRound(nil, now)
	switch {
	case !coming:
		return "ended", time.Time{}
	case now.Before(campaign.Start):
		return "upcoming", next.Start.UTC()
	}
	return "between_rounds", next.Start.UTC()
}

func prizeStocks(stock lottery.Stock) (prizes []PrizeStock) {
	campaign := stock.Revision.Campaign
	for i, c := range costOf(stock.Revision, stock.Usage).Prizes {
		prizes = append(prizes, PrizeStock{c.Prize, campaign.Prizes[i].Name, c.Kind, c.Issued, c.Stock, c.SpentMinor, c.BudgetMinor, c.CodesShort})
	}
	for _, id := range slices.Sorted(maps.Keys(stock.Usage)) {
		used := stock.Usage[id]
		if _, kept := campaign.Prize(id); !kept && used.Issued > 0 {
			prizes = append(prizes, PrizeStock{Prize: id, Name: id, Issued: used.Issued, Stock: used.Issued, SpentMinor: used.SpentMinor, BudgetMinor: used.SpentMinor})
		}
	}
	return prizes
}

func (b *Dashboard) addPrize(p PrizeStock) {
	b.Prizes = append(b.Prizes, p)
	b.Wins, b.Stock, b.SpentMinor, b.BudgetMinor = b.Wins+p.Issued, b.Stock+p.Stock, b.SpentMinor+p.SpentMinor, b.BudgetMinor+p.BudgetMinor
	if p.Kind == config.Coupon {
		b.Coupons += p.Issued
	}
}
