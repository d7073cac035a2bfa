package report

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/ids"
	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// maxExpiring bounds the orders that one warning adds up, since dashboards and scrapes ask often.
const maxExpiring = 20_000

// Expiring is a campaign's hand-paid cash that expires within three days, unless someone pays it.
type Expiring struct {
	Campaign    string    `json:"campaign"`
	Name        string    `json:"name" doc:"Of the campaign."`
	Orders      int64     `json:"orders"`
	AmountMinor int64     `json:"amount" doc:"In minor units."`
	Currency    string    `json:"currency"`
	Decimals    int       `json:"currency_decimals"`
	First       time.Time `json:"first_at" doc:"When the first of it expires."`
	TimeZone    string    `json:"time_zone" doc:"Of the campaign."`
	More        bool      `json:"more,omitempty" doc:"Adding up stopped at 20,000 orders, so there may be more."`
}

// Deadline words when the first of it expires, in the campaign's zone like the list of orders.
func (e Expiring) Deadline() string {
	zone, err := time.LoadLocation(e.TimeZone)
	if err != nil {
		zone = time.UTC
	}
	return e.First.In(zone).Format("2006-01-02 15:04 ") + zone.String()
}

// ExpiringCash returns what expires soon in a campaign, or with "" in each that has any, soonest first.
// It leaves out blocked players' cash, and campaigns whose payouts are held, where nothing expires.
func (s *Service) ExpiringCash(ctx context.Context, campaign string) (all []Expiring, err error) {
	err = s.db.Read(ctx, func(tx *sqldb.Tx) error {
		all, err = s.readExpiring(ctx, tx, campaign)
		return err
	})
	return all, err
}

// dueSum is one campaign's cash that expires soon.
type dueSum struct {
	orders.Part
	AmountMinor int64        `db:"amount"`
	First       rules.Millis `db:"soonest"`
}

func (s *Service) readExpiring(ctx context.Context, tx *sqldb.Tx, only string) (all []Expiring, _ error) {
	terms, err := s.terms.OfCampaignsWith(ctx, tx, config.Cash, tables.Won, only)
	if err != nil || len(terms) == 0 {
		return nil, err
	}
	holds, err := orders.ReadHolds(ctx, tx)
	if err != nil {
		return nil, err
	}
	// No index knows how an order is paid, or when it ends. But its id tells its age, and the young cannot be expiring.
	byTimeToPay := map[time.Duration][]string{}
	for campaign, t := range terms {
		if t.ShortestByHand > 0 && !holds.Held(campaign) {
			byTimeToPay[t.ShortestByHand] = append(byTimeToPay[t.ShortestByHand], campaign)
		}
	}
	now := s.now()
	expiring, args := orders.Expiring(now)
	for timeToPay, campaigns := range byTimeToPay {
		tooYoung := ids.Floor(rules.MillisOf(now.Add(orders.ExpiryWarning-timeToPay)) + 1)
		sums, err := orders.SumOldest[dueSum](ctx, tx, campaigns, maxExpiring, `
			SELECT campaign, COUNT(*) AS orders, SUM(amount) AS amount, MIN(expires_at) AS soonest FROM (
				SELECT campaign, amount, expires_at FROM awards`+orders.UseStatusIndex+`WHERE kind = ? AND status = ? AND `+expiring+` AND id < ? AND %s
			) AS due GROUP BY campaign`, slices.Concat([]any{config.Cash, tables.Won}, args, []any{tooYoung})...)
		if err != nil {
			return nil, err
		}
		for _, sum := range sums {
			c := terms[sum.Campaign].Current
			all = append(all, Expiring{
				c.ID, cmp.Or(c.Name, c.ID), sum.Orders, sum.AmountMinor, c.Currency.Code, c.Currency.Decimals,
				holds.ExpiryOf(c.ID, sum.First.Time()), c.Zone.String(), sum.Orders == maxExpiring,
			})
		}
	}
	slices.SortFunc(all, func(a, b Expiring) int { return cmp.Or(a.First.Compare(b.First), cmp.Compare(a.Campaign, b.Campaign)) })
	return all, nil
}
