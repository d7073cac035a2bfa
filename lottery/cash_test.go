package lottery_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/lottery"
)

// packets is a campaign in which every roll wins 1 to 50 yuan while stock lasts.
func packets(stock int, budget string) string {
	return fmt.Sprintf(`
prizes: [{id: cash, name: Cash, kind: cash, min: 1, max: 50}]
tasks: [{id: rain, pois: stores, drops: [{prize: cash, chance: 1, stock: %d, budget: %s}]}]`, stock, budget)
}

func paidMinor(wins ...outcome) (sum int64) {
	for _, win := range wins {
		sum += win.Award.AmountMinor
	}
	return sum
}

func TestEmptiedPoolsHavePaidExactlyTheirBudget(t *testing.T) {
	for _, c := range []struct {
		currency, least, most, budget      string
		leastMinor, mostMinor, budgetMinor int64
	}{
		{"JPY", "10", "500", "1999", 10, 500, 1999},
		{"CNY", "0.01", "200.00", "200.00", 1, 20000, 20000},
		{"KWD", "0.105", "1.999", "19.989", 105, 1999, 19989},
	} {
		t.Run(c.currency, func(t *testing.T) {
			conform(t, strings.Replace(head, "CNY", c.currency, 1)+fmt.Sprintf(`
prizes: [{id: cash, name: Cash, kind: cash, min: %s, max: %s, payout: webhook, collect_within: 2h}]
tasks: [{id: rain, pois: stores, per: [district], drops: [{prize: cash, chance: 1, stock: 10, budget: %s}]}]`,
				c.least, c.most, c.budget), func(t *testing.T, r *rig) {
				for _, district := range []string{"north", "south"} {
					got := r.race(30, func(i int) lottery.Request {
						request := r.crowd(i)
						request.Place.District = district
						return request
					})
					r.tally(got, map[string]int{"cash": 10, "sold_out": 20})
					if paid := paidMinor(got["cash"]...); paid != c.budgetMinor {
						t.Errorf("the %s paid %d, want %d", district, paid, c.budgetMinor)
					}
					for _, win := range got["cash"] {
						if a := win.Award; a.AmountMinor < c.leastMinor || a.AmountMinor > c.mostMinor || a.Currency != c.currency ||
							a.Payout != config.PayoutWebhook || !a.ExpiresAt.Time().Equal(r.now().Add(2*time.Hour)) {
							t.Errorf("got %+v", a)
						}
					}
				}
			})
		})
	}
}

func TestWeChatNeedsAnOpenID(t *testing.T) {
	conform(t, `
prizes: [{id: cash, name: Cash, kind: cash, min: 1, max: 2, payout: wechat}, {id: card, name: Card, kind: item}]
tasks:
  - {id: rain, pois: stores, drops: [{prize: cash, chance: 1, stock: 1, budget: 2}, {prize: card, fallback: true, stock: 5}]}
  - {id: snow, pois: stores, drops: [{prize: card, chance: 1, stock: 5}]}`, func(t *testing.T, r *rig) {
		without := r.request("ann")
		r.expect(without, lottery.ErrNoOpenID.Error())
		with := without
		with.OpenID = "oAnn"
		if award := r.expect(with, "cash").Award; award.OpenID != "oAnn" || award.Payout != config.PayoutWeChat {
			t.Errorf("got %+v", award)
		}
		r.expect(without, "cash") // a replay
		r.draws("bo", lottery.ErrNoOpenID.Error())
		r.expect(r.requestIn("snow", "bo"), "card")
	})
}
