package status

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/campaigns"
	"github.com/redrain/redrain/admin/internal/payouts"
	"github.com/redrain/redrain/admin/internal/places"
	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/lottery"
)

// DashboardQuery names a campaign, and the period that its chart covers.
type DashboardQuery struct {
	action.Ref
	Range string `query:"range" doc:"1h, which is the default, 6h, 24h, 7d or all. It ends now, or with the campaign."`
}

// Dashboard is how a campaign is going. Its totals are exact, and at most a second old.
type Dashboard struct {
	campaigns.CampaignSummary
	AsOf     time.Time `json:"as_of"`
	State    string    `json:"state" doc:"upcoming, live, between_rounds or ended. A pause is apart from it."`
	Until    time.Time `json:"until,omitzero" doc:"When that state ends."`
	Decimals int       `json:"decimals" doc:"Of the currency. Money is in minor units."`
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
	b.Redeemed, b.Places = stock.Redeemed, countPlaces(stock)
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

func countPlaces(stock lottery.Stock) (counts []PlaceCount) {
	for i := range stock.Revision.Campaign.Tasks {
		task := &stock.Revision.Campaign.Tasks[i]
		if !task.PerPOI {
			continue
		}
		places := stock.Revision.Areas(task)
		count := PlaceCount{Task: task.ID, Name: task.Name, Places: len(places)}
		for _, id := range places {
			if campaigns.SoldOut(campaigns.PoolStocks(stock, task, id)) {
				count.SoldOut++
			}
		}
		counts = append(counts, count)
	}
	return counts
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

// RemainderQuery asks for a page of a campaign's districts.
type RemainderQuery struct {
	action.Ref
	action.Page
}

// Remainders say what is left in each district, of the tasks that have pools per district.
type Remainders struct {
	RoundStart time.Time      `json:"round_start,omitzero" doc:"Of the last round that has begun, or else the first. Absent if no such stock is per round."`
	Districts  []Remainder    `json:"districts" doc:"The emptiest first."`
	NextCursor *string        `json:"next_cursor"`
	Percents   map[string]int `json:"percents" doc:"What is left in every district, whatever the page. 0 is nothing at all."`
}

// Remainder is what is left in one district.
type Remainder struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Left  int64  `json:"left"`
	Stock int64  `json:"stock"`

	rank int
}

func (r Remainder) share() float64 { return float64(r.Left) / float64(max(1, r.Stock)) }

var readRemainders = action.Route("GET /dashboard/{id}/districts", action.View, "List a campaign's districts by what they have left")

// Remainders lists a campaign's districts by what they have left.
func (s *Service) Remainders(ctx context.Context, actor action.Actor, in RemainderQuery) (r Remainders, err error) {
	if err := readRemainders.Check(actor); err != nil {
		return r, err
	}
	skipped, err := strconv.Atoi(cmp.Or(in.Cursor, "0"))
	if err != nil || skipped < 0 {
		return r, action.ErrBadCursor
	}
	stock, err := s.ledger.Stock(ctx, in.ID)
	if err != nil {
		return r, err
	}
	all := r.rank(r.sum(stock))
	rest := all[min(skipped, len(all)):]
	cursorOf := func(last Remainder) string { return strconv.Itoa(last.rank) }
	r.Districts, r.NextCursor, err = action.ReadPage(in.Page, cursorOf, func(limit int) ([]Remainder, error) {
		return append([]Remainder{}, rest[:min(limit, len(rest))]...), nil
	})
	if err != nil {
		return r, err
	}
	return r, s.nameDistricts(ctx, actor, r.Districts)
}

func (r *Remainders) sum(stock lottery.Stock) map[string]Remainder {
	sums, revision := map[string]Remainder{}, stock.Revision
	for i := range revision.Campaign.Tasks {
		task := &revision.Campaign.Tasks[i]
		for _, id := range revision.Districts[task.ID] {
			for _, pool := range campaigns.PoolStocks(stock, task, id) {
				sums[id] = Remainder{ID: id, Name: id, Left: sums[id].Left + pool.Left, Stock: sums[id].Stock + pool.Stock}
				if task.PerRound {
					r.RoundStart = stock.Round.Start.UTC()
				}
			}
		}
	}
	return sums
}

func (r *Remainders) rank(sums map[string]Remainder) []Remainder {
	all := slices.SortedFunc(maps.Values(sums), func(a, b Remainder) int {
		return cmp.Or(cmp.Compare(a.share(), b.share()), cmp.Compare(a.ID, b.ID))
	})
	r.Percents = make(map[string]int, len(all))
	for i, district := range all {
		all[i].rank = i + 1
		// A district with anything left shows at least 1%.
		r.Percents[district.ID] = max(int(min(1, district.Left)), int(100*float64(district.Left)/float64(max(1, district.Stock))))
	}
	return all
}

// nameDistricts fills in names. A district without a boundary is named by its id.
func (s *Service) nameDistricts(ctx context.Context, actor action.Actor, districts []Remainder) error {
	outlines, err := s.places.Outlines(ctx, actor, places.MapView{})
	if err != nil {
		return err
	}
	names := make(map[string]string, len(outlines.Districts))
	for _, outline := range outlines.Districts {
		names[outline.ID] = outline.Name
	}
	for i := range districts {
		districts[i].Name = cmp.Or(names[districts[i].ID], districts[i].ID)
	}
	return nil
}
