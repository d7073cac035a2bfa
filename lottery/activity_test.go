package lottery_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"testing"
	"time"

	"github.com/redrain/redrain/lottery"
)

func TestActivityCountsEachDrawOnce(t *testing.T) {
	conform(t, `
prizes: [{id: cash, name: Cash, kind: cash, min: 2, max: 2}]
tasks:
  - {id: rain, pois: stores, drops: [{prize: cash, chance: 1, stock: 3, budget: 6}]}
  - {id: dry, pois: stores, drops: [{prize: cash, chance: 0.000001, stock: 1, budget: 2}]}`, func(t *testing.T, r *rig) {
		first, stray := r.request("ann"), r.request("bob")
		r.tally(r.race(20, func(int) lottery.Request { return first }), map[string]int{"cash": 20})
		stray.Campaign = "made-up"
		r.expect(stray, "not_found")
		r.wait(time.Minute)
		r.expect(r.requestIn("dry", "cy"), "missed")
		r.draws("dee", "cash", "cash", "sold_out")
		r.must(r.nodes[0].SaveActivity(t.Context()))
		r.draws("dee", "sold_out", "sold_out")

		ended, cancel := context.WithCancel(t.Context())
		cancel()
		r.refused(r.nodes[0].SaveActivity(ended), "cancel")
		r.restart(0)
		r.restart(1)
		for length, want := range map[time.Duration]string{
			time.Hour:      "61 of 60 s: 04:00 1 1 0 200; 04:01 3 2 3 400; ",
			0:              "145 of 300 s: 04:00 4 3 3 600; ",
			24 * time.Hour: "97 of 900 s: 04:00 4 3 3 600; ", 7 * 24 * time.Hour: "169 of 3600 s: 04:00 4 3 3 600; ",
		} {
			activity, err := r.node().Activity(t.Context(), r.revision.Campaign, length)
			r.must(err)
			if got := busySteps(activity); got != want || !maps.Equal(activity.Refusals, map[string]int64{"sold_out": 3}) {
				t.Errorf("over %v: got %s and %v, want %s", length, got, activity.Refusals, want)
			}
		}
		if n := r.number("SELECT COUNT(*) FROM activity WHERE campaign <> 'spring'"); n != 0 {
			t.Errorf("an unknown campaign got %d rows", n)
		}
	})
}

func busySteps(a lottery.Activity) string {
	text := fmt.Sprintf("%d of %d s: ", len(a.Steps), a.StepSeconds)
	for _, s := range a.Steps {
		if s.Draws+s.Refused > 0 {
			text += fmt.Sprintf("%s %d %d %d %d; ", s.At.Format("15:04"), s.Draws, s.Wins, s.Refused, s.SpentMinor)
		}
	}
	return text
}

func TestStockStaysExactAsRoundsPass(t *testing.T) {
	conform(t, `
rounds: ["12:00-13:00", "13:00-14:00"]
prizes: [{id: latte, name: Latte, kind: coupon}]
tasks:
  - {id: rain, pois: stores, per: [round], drops: [{prize: latte, chance: 1, stock: 5}]}
  - {id: snow, pois: stores, drops: [{prize: latte, chance: 1, stock: 5}]}`, func(t *testing.T, r *rig) {
		for i, clock := range []string{"01T12:59:59", "01T13:00:10", "02T12:30:00"} {
			r.setClock("2027-02-" + clock + "+08:00")
			r.expect(r.requestIn("snow", "ann"), "latte")
			_, err := r.node().Redeem(t.Context(), lottery.Till{Code: r.draws("ann", "latte").Award.Code, Actor: "till"})
			r.must(err)
			var stock lottery.Stock
			for ; !stock.AsOf.Equal(r.now()); time.Sleep(20 * time.Millisecond) {
				stock, err = r.nodes[0].Stock(t.Context(), "spring")
				r.must(err)
			}
			want := lottery.Usage{Issued: int64(2*i + 2)}
			if stock.Usage["latte"] != want || stock.Redeemed != int64(i+1) || len(stock.Issued) != []int{2, 3, 2}[i] {
				t.Errorf("at %s: %+v, %d redeemed, live pools %v", clock, stock.Usage, stock.Redeemed, stock.Issued)
			}
		}
	})
}

func TestSilentMembersAreForgottenAfterADay(t *testing.T) {
	conform(t, cards(1), func(t *testing.T, r *rig) {
		for _, beat := range []struct{ name, want string }{{"b", "b"}, {"a", "ab"}, {"a", "a"}} {
			r.wait(13 * time.Hour)
			r.must(r.node().Heartbeat(t.Context(), beat.name, json.RawMessage(`{"好":1}`)))
			members, err := r.node().Members(t.Context())
			r.must(err)
			names := ""
			for _, member := range members {
				names += member.Name
			}
			if names != beat.want || !members[0].SeenAt.Equal(r.now()) || string(members[0].Report) != `{"好":1}` {
				t.Errorf("got %+v, want %s", members, beat.want)
			}
		}
		r.refused(r.node().Heartbeat(t.Context(), "a", json.RawMessage("{")), "JSON")
	})
}
