package status

import (
	"cmp"
	"context"
	"time"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/campaigns"
	"github.com/redrain/redrain/admin/internal/payouts"
	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/lottery"
)

// DashboardQuery names a campaign, and the period that its chart covers.
type DashboardQuery struct {
	action.Ref
	Range string `query:"range" choices:"1h 6h 24h 7d all" doc:"1h, which is the default, 6h, 24h, 7d or all. It ends now, or with the campaign."`
}

// Dashboard is how a campaign is going. Its totals are exact, and at most a second old, but a page may get earlier ones while they are counted.
type Dashboard struct {
	campaigns.CampaignSummary
	AsOf     time.Time `json:"as_of"`
	State    string    `json:"state" doc:"upcoming, live, between_rounds or ended. A pause is apart from it."`
	Until    time.Time `json:"until,omitzero" doc:"When that state ends."`
	Decimals int       `json:"decimals" doc:"Of the currency. Money is in minor units."`
	Obstacle Obstacle  `json:"obstacle,omitempty" doc:"What players meet although a round is open: draws_refused, not_ready, ledger_away, sold_out, tasks_paused, no_places, tasks_closed or overloaded. Only the last lets some draws through."`
	payouts.HoldList

	Wins        int64                  `json:"wins"`
	Stock       int64                  `json:"stock"`
	SpentMinor  int64                  `json:"spent"`
	BudgetMinor int64                  `json:"budget"`
	Coupons     int64                  `json:"coupons" doc:"How many of the wins are coupons."`
	Redeemed    int64                  `json:"redeemed"`
	Prizes      []campaigns.PrizeStock `json:"prizes"`
	Activity    lottery.Activity       `json:"activity" doc:"A few seconds behind, and a crash can lose those."`
	Places      []PlaceCount           `json:"places,omitempty" doc:"Of the tasks that have pools for each place."`
	Shortages   []Shortage             `json:"shortages,omitempty" doc:"The prizes that have run out, in a task that is open or will be."`
}

// PlaceCount says how many of a task's places have run out.
type PlaceCount struct {
	Task    string `json:"task"`
	Name    string `json:"name"`
	Places  int    `json:"places"`
	SoldOut int    `json:"sold_out" doc:"In the round that began last."`
}

var readDashboard = action.Route("GET /dashboard/{id}", action.View, "Say how a campaign is going")

// Dashboard says how a campaign is going. It reads counters and one index, and scans neither draws nor awards.
func (s *Service) Dashboard(ctx context.Context, actor action.Actor, in DashboardQuery) (b Dashboard, err error) {
	if err := cmp.Or(readDashboard.Check(actor), action.CheckChoice("range", in.Range, "1h", "6h", "24h", "7d", "all")); err != nil {
		return b, err
	}
	stock, err := s.ledger.Stock(ctx, in.ID)
	if err != nil {
		return b, err
	}
	if b.CampaignSummary, err = s.published.Summarize(ctx, stock.Revision); err != nil {
		return b, err
	}
	if b.HoldList, err = s.payouts.Holds(ctx, actor, payouts.HoldFilter{Campaign: in.ID}); err != nil {
		return b, err
	}
	campaign := stock.Revision.Campaign
	b.AsOf, b.Decimals = stock.AsOf.UTC(), campaign.Currency.Decimals
	b.State, b.Until = stateAt(campaign, stock.AsOf)
	b.Redeemed = stock.Redeemed
	tasksLeft := taskStocksOf(stock)
	for _, left := range tasksLeft {
		b.addTaskStock(left, stock)
	}
	if b.State == "live" && !b.Paused {
		if b.Obstacle, err = s.obstacle(ctx, actor, stock, tasksLeft, b.PausedTasks); err != nil {
			return b, err
		}
	}
	for _, prize := range campaigns.PrizeStocks(stock) {
		b.addPrize(prize)
	}
	hours := map[string]time.Duration{"": 1, "1h": 1, "6h": 6, "24h": 24, "7d": 7 * 24, "all": 0}[in.Range]
	b.Activity, err = s.ledger.Activity(ctx, campaign, hours*time.Hour)
	return b, err
}

func (b *Dashboard) addPrize(p campaigns.PrizeStock) {
	b.Prizes = append(b.Prizes, p)
	b.Wins, b.Stock, b.SpentMinor, b.BudgetMinor = b.Wins+p.Issued, b.Stock+p.Stock, b.SpentMinor+p.SpentMinor, b.BudgetMinor+p.BudgetMinor
	if p.Kind == config.Coupon {
		b.Coupons += p.Issued
	}
}

func (b *Dashboard) addTaskStock(left taskStock, stock lottery.Stock) {
	task := left.task
	if task.PerPOI {
		b.Places = append(b.Places, PlaceCount{task.ID, task.Name, len(stock.Revision.Areas(task)), left.soldOutAreas})
	}
	b.Shortages = append(b.Shortages, left.shortages...)
}

func stateAt(campaign *config.Campaign, now time.Time) (state string, until time.Time) {
	if !campaign.AnnouncedAt(now) { // nobody can play before that, even in a round
		if state, until = stateAt(campaign, campaign.Announce); state == "live" || state == "ended" {
			until = campaign.Announce.UTC()
		}
		return "upcoming", until
	}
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
