package lottery_test

import (
	"strings"
	"testing"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/lottery"
)

const eachStore = `
prizes: [{id: cash, kind: cash, min: 1, max: 9, step: 1}]
tasks: [{id: rain, pois: stores, per: [poi], weights: {b: 3, c: 0}, drops: [{prize: cash, chance: 1, stock: 4, budget: 10}]}]`

// visitor makes race's requests come from new players at one POI.
func (r *rig) visitor(poi string) func(int) lottery.Request {
	return func(i int) lottery.Request {
		request := r.crowd(i)
		request.POI = poi
		return request
	}
}

func TestEachStorePaysItsOwnWeightedBudgetInSteps(t *testing.T) {
	conform(t, eachStore, func(t *testing.T, r *rig) {
		for poi, weight := range map[string]int{"a": 1, "b": 3} {
			got, paid := r.race(20, r.visitor(poi)), int64(0)
			r.tally(got, map[string]int{"cash": 4 * weight, "sold_out": 20 - 4*weight})
			for _, won := range got["cash"] {
				if paid += won.Award.AmountMinor; won.Award.AmountMinor%100 != 0 {
					t.Errorf("%d is no whole yuan", won.Award.AmountMinor)
				}
			}
			if paid != int64(1000*weight) {
				t.Errorf("%s paid %d", poi, paid)
			}
		}
		r.expect(r.visitor("c")(0), "sold_out")
		r.expect(r.visitor("imported-later")(0), "not_live")
	})
}

func TestOneStoreIsPausedUntilItIsResumed(t *testing.T) {
	conform(t, eachStore, func(t *testing.T, r *rig) {
		store := lottery.Point{Campaign: "spring", Task: "rain", POI: "b"}
		r.expect(r.visitor("b")(0), "cash")
		r.changes(r.node().SetPointPaused(t.Context(), store, true))
		r.must(r.publish(eachStore + "\nclaim_radius: 50"))
		r.tally(r.race(4, r.visitor("b")), map[string]int{"not_live": 4})
		r.expect(r.visitor("a")(0), "cash")
		if paused, err := r.node().PausedPoints(t.Context(), "spring"); err != nil || len(paused) != 1 || paused[0] != store {
			t.Errorf("paused are %v (%v)", paused, err)
		}
		r.changes(r.node().SetPointPaused(t.Context(), store, false))
		r.tally(r.race(4, r.visitor("b")), map[string]int{"cash": 4})
		store.Task = "snow"
		_, err := r.node().SetPointPaused(t.Context(), store, true)
		r.refused(err, `no task "snow"`)
	})
}

func TestEditsThatWouldBreakAStoresPoolAreRefused(t *testing.T) {
	conform(t, strings.Replace(eachStore, "min: 1, max: 9", "min: 2, max: 3", 1), func(_ *testing.T, r *rig) {
		r.race(5, r.visitor("b"))
		edit := func(oldNew ...string) error { return r.publish(strings.NewReplacer(oldNew...).Replace(eachStore)) }
		r.refused(edit("b: 3", "b: 1"), `stock 4 is below the 5 already issued at place "b"`)
		r.refused(edit("per: [poi], weights: {b: 3, c: 0}", "per: [district]"), "would reset its counters")
		r.refused(edit("per: [poi], weights: {b: 3, c: 0}", "per: []"), "would reset its counters")
		r.refused(edit("prizes:", "test: true\nprizes:"), "test must stay false")
		r.refused(edit("min: 1, max: 9, step: 1", "min: 0.17, max: 17, step: 0.17", "budget: 10", "budget: 17"), "no multiple of the step, 0.17")
		r.must(edit("b: 3", "b: 4"))
	})
}

func TestAWeightedDistrictCanLeaveWithTheLastWeight(t *testing.T) {
	const weighted = `
prizes: [{id: card, kind: item}]
tasks: [{id: rain, pois: stores, per: [district], districts: [north, south], weights: {north: 3}, drops: [{prize: card, chance: 1, stock: 1}]}]`
	conform(t, weighted, func(_ *testing.T, r *rig) {
		r.draws("ann", "card", "card")
		r.must(r.publish(strings.Replace(weighted, "[north, south], weights: {north: 3}", "[south]", 1)))
		r.draws("ann", "not_live")
		if faults := r.verify(); len(faults) > 0 {
			r.Errorf("verify: %+v", faults)
		}
		r.refused(r.publish(strings.Replace(weighted, "north: 3", "north: 1", 1)), `below the 2 already issued in district "north"`)
		r.must(r.publish(weighted))
		r.draws("ann", "card", "sold_out")
	})
}

func TestAnAwardCarriesItsTerms(t *testing.T) {
	conform(t, `
test: true
prizes:
  - {id: latte, kind: coupon, valid_for: 2d, expires: "2027-02-05 00:00", redeem_at: malls}
  - {id: cash, kind: cash, min: 1, max: 1, payout: wechat}
tasks:
  - {id: rain, pois: stores, drops: [{prize: latte, chance: 1, stock: 9}]}
  - {id: cash, pois: stores, drops: [{prize: cash, chance: 1, stock: 1, budget: 1}]}`, func(t *testing.T, r *rig) {
		for _, want := range []string{"2027-02-03T12:00:00+08:00", "2027-02-05T00:00:00+08:00"} {
			won, err := r.node().Award(t.Context(), "ann", r.draws("ann", "latte").ID)
			if err != nil || !won.ExpiresAt.Time().Equal(r.at(want)) || !won.Test || won.RedeemAt != "malls" {
				t.Errorf("got %+v (%v), want it to expire at %s", won, err, want)
			}
			r.wait(48 * time.Hour)
		}
		if won := r.expect(r.requestIn("cash", "ann"), "cash").Award; won.Payout != config.PayoutNone || !won.Test {
			t.Errorf("a test's cash is %+v", won)
		}
	})
}
