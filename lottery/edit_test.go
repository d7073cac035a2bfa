package lottery_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redrain/redrain/lottery"
)

func TestPausesOutlastEditsAndRestarts(t *testing.T) {
	both := strings.TrimSuffix(cards(9), "]") + ", {id: snow, pois: stores, drops: [{prize: card, chance: 1, stock: 9}]}]"
	conform(t, both, func(t *testing.T, r *rig) {
		check := func(rain, snow string) {
			t.Helper()
			for range r.nodes {
				r.expect(r.requestIn("snow", "ann"), snow)
			}
			r.draws("ann", rain, rain)
		}
		check("card", "card")
		r.changes(r.node().Pause(t.Context(), "spring", "snow"))
		check("card", "not_live")
		r.changes(r.node().Pause(t.Context(), "spring", ""))
		r.must(r.publish(cards(20)))
		r.must(r.publish(both))
		r.restart(0)
		check("not_live", "not_live")
		r.changes(r.node().Resume(t.Context(), "spring", ""))
		check("card", "not_live")
		r.changes(r.node().Resume(t.Context(), "spring", "snow"))
		check("card", "card")

		_, err := r.node().Pause(t.Context(), "spring", "hail")
		r.refused(err, `no task "hail"`)
	})
}

func TestATopUpIsPaidOutExactly(t *testing.T) {
	conform(t, packets(3, "30"), func(t *testing.T, r *rig) {
		first := r.race(5, r.crowd)
		r.tally(first, map[string]int{"cash": 3, "sold_out": 2})
		r.refused(r.publish(packets(3, "31")), "cannot pay out exactly")
		r.refused(r.publish(packets(5, "31")), "cannot pay out exactly")
		r.refused(r.publish(packets(4, "80.01")), "cannot pay out exactly")
		r.refused(r.publish(packets(3, "29.99")), "below the 30.00 already spent")
		r.must(r.publish(packets(7, "77.77")))
		second := r.race(9, r.crowd)
		r.tally(second, map[string]int{"cash": 4, "sold_out": 5})
		if paid := paidMinor(second["cash"]...); paid != 4777 {
			t.Errorf("the top-up paid %d, want 4777", paid)
		}
		r.refused(r.publish(packets(3, "30")), "below the 7 already issued")
	})
}

const guarded = head + `
rounds: ["11:00-13:00"]
prizes: [{id: cash, name: Cash, kind: cash, min: 1, max: 5}]
tasks: [{id: rain, pois: stores, per: [district, round], drops: [{prize: cash, chance: 1, stock: 3, budget: 15}]}]`

func TestEditsThatWouldResetCountersAreRefused(t *testing.T) {
	conform(t, guarded, func(t *testing.T, r *rig) {
		r.draws("ann", "cash", "cash")
		for _, c := range []struct {
			reason  string
			replace []string
		}{
			{"change of `per`", []string{"district, round", "round"}},
			{"change of `per`", []string{"district, round", "district"}},
			{"`rounds`", []string{`rounds: ["11:00-13:00"]`, ""}},
			{"round's start", []string{"11:00-13:00", "14:00-15:00"}},
			{"tries back", []string{"11:00", "11:30", "id: rain", "id: snow"}},
			{"time_zone must stay", []string{"Shanghai", "Tokyo"}},
			{"kind cannot become item", []string{"kind: cash, min: 1, max: 5", "kind: item", ", budget: 15", ""}},
			{"currency", []string{"CNY", "USD"}},
			{"currency", []string{"CNY", "JPY", "id: cash", "id: yen", "prize: cash", "prize: yen"}},
			{`already issued in district "north" in the round of 2027-02-01 11:00`, []string{"3, budget: 15", "1, budget: 5"}},
			{"cannot pay out exactly", []string{"budget: 15", "budget: 10.50"}},
			// The round is closed for now, but it is not over.
			{"cannot pay out exactly", []string{"budget: 15", "budget: 10.50", "pois:", "start: 2027-02-01 12:30, pois:"}},
		} {
			if err := r.publish(strings.NewReplacer(c.replace...).Replace(guarded)); err == nil || !strings.Contains(err.Error(), c.reason) {
				t.Fatalf("%q: got the error %v, want one with %q", c.replace, err, c.reason)
			}
		}
		r.draws("ann", "cash", "sold_out")

		// A round that is over stands in the way of no budget for the coming ones.
		r.wait(time.Hour)
		r.must(r.publish(strings.Replace(guarded, "3, budget: 15", "4, budget: 15", 1)))
	})
}

func TestADropThatIsPutBackResumesItsCounters(t *testing.T) {
	capped := strings.Replace(cards(3), "kind: item", "kind: item, per_user: 2", 1)
	conform(t, capped, func(_ *testing.T, r *rig) {
		r.draws("ann", "card", "card")
		r.must(r.publish(strings.ReplaceAll(cards(1), "card", "pin")))
		r.draws("ann", "pin", "sold_out")
		r.refused(r.publish(cards(1)), "below the 2 already issued")
		r.refused(r.publish(strings.Replace(cards(3), "item", "coupon", 1)), "kind cannot become coupon")
		r.must(r.publish(capped))
		r.draws("ann", "limit_reached")
		r.draws("bo", "card", "sold_out")
	})
}

func TestEditsRaceDraws(t *testing.T) {
	conform(t, packets(40, "400"), func(t *testing.T, r *rig) {
		requests := make([]lottery.Request, 200)
		for i := range requests {
			requests[i] = r.crowd(i)
		}
		var players sync.WaitGroup
		for lane := range 8 {
			players.Go(func() {
				for i := lane; i < len(requests); i += 8 {
					if word := r.send(requests[i]).word; word != "cash" && word != "sold_out" {
						t.Error(word)
					}
				}
			})
		}
		stock := 40
		for _, next := range []int{10, 60, 30, 90, 50, 120, 70} {
			err := r.publish(packets(next, fmt.Sprint(10*next)))
			if err == nil {
				stock = next
			} else if !strings.Contains(err.Error(), `prize "cash"`) {
				t.Error(err)
			}
			if n := r.number("SELECT COUNT(*) FROM awards"); n > int64(stock) {
				t.Errorf("%d awards under a stock of %d", n, stock)
			}
		}
		players.Wait()
		r.race(stock, r.crowd)
		if n, paid := r.number("SELECT COUNT(*) FROM awards"), r.number("SELECT SUM(amount) FROM awards"); n != int64(stock) || paid != 1000*n {
			t.Errorf("%d awards paid %d, under a stock of %d", n, paid, stock)
		}
	})
}

func TestAnOldCatalogNeverOverspends(t *testing.T) {
	conform(t, cards(100), func(_ *testing.T, r *rig) {
		old := func(i int) lottery.Request {
			request := r.crowd(i)
			request.Revision = 1
			return request
		}
		first := old(0)
		r.expect(first, "card")
		r.must(r.publish(cards(3)))
		r.tally(r.race(20, old), map[string]int{"card": 2, "sold_out": 18})

		r.wait(30*time.Second - time.Millisecond)
		r.must(r.publish(cards(9))) // a further edit does not renew the grace
		r.expect(old(0), "card")
		r.wait(time.Millisecond)
		r.expect(old(0), lottery.ErrBehind.Error())
		r.expect(first, "card")
		r.draws("ann", "card")

		elsewhere := r.request("ann")
		r.must(r.publish(strings.Replace(cards(9), "stores", "malls", 1)))
		elsewhere.Place = nil
		r.expect(elsewhere, lottery.ErrBehind.Error())
	})
}

func TestAMissAloneFixesTheOpenRoundsStart(t *testing.T) {
	from := func(start string) string {
		return `rounds: ["` + start + `-13:00"]` + strings.Replace(cards(1), "chance: 1", "chance: 0", 1)
	}
	conform(t, from("11:00"), func(_ *testing.T, r *rig) {
		r.must(r.publish(from("11:01")))
		_, err := r.node().Join(r.Context(), "a", "")
		r.must(err)
		r.draws("ann", "missed")
		r.refused(r.publish(from("11:02")), "tries back")
	})
}
