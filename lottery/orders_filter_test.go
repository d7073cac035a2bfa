package lottery_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/internal/testrig"
	"github.com/redrain/redrain/lottery"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// pagesOf follows a filter to its end, two orders at a time.
func (r *rig) pagesOf(filter lottery.OrderFilter) (all []lottery.Award) {
	for filter.Limit = 2; ; filter.Before = all[len(all)-1].ID {
		page, err := r.node().Orders(r.Context(), filter)
		r.must(err)
		if all = append(all, page...); len(page) < filter.Limit {
			return all
		}
	}
}

func TestEveryFilterOfOrdersAgreesWithTheWholeList(t *testing.T) {
	conform(t, tenners, func(t *testing.T, r *rig) {
		for _, word := range []string{"paid:T1 paid", "fail failed", "cancel cancelled"} {
			r.instruct(r.winAt("rain", "cash"), word)
			r.winAt("cups", "latte")
			r.winAt("deck", "card")
			r.winAt("rain", "cash")
		}
		r.instruct(r.winAt("cups", "latte"), "cancel cancelled")
		r.setClock("2027-02-06T00:00:00+08:00")
		all := r.pagesOf(lottery.OrderFilter{})
		if len(all) != 13 {
			t.Fatalf("there are %d orders, want 13", len(all))
		}
		for _, kind := range []string{"", "cash", "coupon", "item"} {
			for _, status := range []string{"", "won", "paying", "paid", "redeemed", "failed", "expired", "cancelled"} {
				want := slices.DeleteFunc(slices.Clone(all), func(a lottery.Award) bool {
					return kind != "" && kind != string(a.Kind) || status != "" && status != string(a.Status)
				})
				for _, f := range []lottery.OrderFilter{{}, {Campaign: all[0].Campaign}, {Player: "ann"}} {
					if f.Kind, f.Status = kind, status; !slices.Equal(r.pagesOf(f), want) {
						t.Errorf("%+v lists %v, want %v", f, r.pagesOf(f), want)
					}
				}
			}
		}
		r.wantListed(lottery.OrderFilter{Campaign: "another"})
	})
}

// BenchmarkFilteredOrders looks for what is rare among many orders.
func BenchmarkFilteredOrders(b *testing.B) {
	const orders = 100_000
	r := newRig(b, testrig.SQLite(b), tenners)
	first, err := r.node().Order(b.Context(), r.winAt("cups", "latte"))
	r.must(err)
	awards := make([]lottery.Award, orders)
	for i := range awards {
		awards[i] = first.Award
		awards[i].ID, awards[i].Player = fmt.Sprintf("Z%025d", i), fmt.Sprint("player", i)
		awards[i].Kind = []config.Kind{config.Coupon, config.Item}[i%2]
	}
	r.must(r.db.Write(b.Context(), func(tx *sqldb.Tx) error { return tables.Awards.Insert(b.Context(), tx, awards...) }))
	for name, filter := range map[string]lottery.OrderFilter{
		"campaign": {Campaign: first.Campaign}, "cash": {Kind: "cash"}, "won": {Status: "won"}, "expired": {Status: "expired"},
		"player": {Player: "ann", Kind: "coupon", Status: "won", Campaign: first.Campaign}, "parked": {Parked: true, Status: "won"},
	} {
		b.Run(name, func(b *testing.B) {
			for filter.Limit = 51; b.Loop(); {
				if _, err := r.node().Orders(b.Context(), filter); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
