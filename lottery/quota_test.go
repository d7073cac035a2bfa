package lottery_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/redrain/redrain/lottery"
)

// conformQuota runs a test with a limit on the campaign, and with the same on its only prize.
func conformQuota(t *testing.T, top, limit string, test func(t *testing.T, r *rig)) {
	t.Parallel()
	onPrize := strings.Replace(cards(1000), "kind: item", "kind: item, "+strings.ReplaceAll(limit, "wins", "per_user"), 1)
	t.Run("campaign", func(t *testing.T) { conform(t, top+"\nlimits: {"+limit+"}"+cards(1000), test) })
	t.Run("prize", func(t *testing.T) { conform(t, top+onPrize, test) })
}

func TestQuotasHoldInARace(t *testing.T) {
	conformQuota(t, "", "wins: 5, wins_per_day: 3", func(_ *testing.T, r *rig) {
		got := r.race(30, r.only("ann"))
		r.tally(got, map[string]int{"card": 3, "limit_reached": 27})
		r.retryAt(got["limit_reached"][0], "2027-02-02T00:00:00+08:00")
		r.draws("bo", "card")

		r.wait(24 * time.Hour)
		got = r.race(30, r.only("ann"))
		r.tally(got, map[string]int{"card": 2, "limit_reached": 28})
		r.retryAt(got["limit_reached"][0], "")
	})
}

func TestCooldownsHoldInARace(t *testing.T) {
	conformQuota(t, "", "cooldown: 10m, wins_per_day: 3", func(_ *testing.T, r *rig) {
		r.tally(r.race(30, r.only("ann")), map[string]int{"card": 1, "cooling_down": 29})
		for _, clock := range []string{"11:00:00", "12:09:59.999"} {
			r.setClock("2027-02-01T" + clock + "+08:00")
			r.retryAt(r.draws("ann", "cooling_down"), "2027-02-01T12:10:00+08:00")
		}
		r.wait(time.Millisecond)
		r.draws("ann", "card", "cooling_down")

		// The day's limit ends first, so the cooldown says when to come back.
		r.setClock("2027-02-01T23:55:00+08:00")
		r.retryAt(r.draws("ann", "card", "limit_reached"), "2027-02-02T00:05:00+08:00")
	})
}

func TestDaysAreCountedInTheCampaignsZone(t *testing.T) {
	conformQuota(t, "", "wins_per_day: 1", func(_ *testing.T, r *rig) {
		r.setClock("2027-02-01T15:59:59Z")
		r.draws("ann", "card")
		r.wait(time.Second)
		r.draws("ann", "card")
		r.wait(-time.Second) // a clock that steps back reopens no day
		r.retryAt(r.draws("ann", "limit_reached"), "2027-02-02T16:00:00Z")

		r.setClock("2027-02-01T23:59:59Z")
		r.draws("bo", "card")
		r.wait(time.Second)
		r.draws("bo", "limit_reached")
	})
}

func TestDaysFollowDaylightSaving(t *testing.T) {
	const santiago = "id: spring\nname: Spring\ntime_zone: America/Santiago\nstart: 2024-01-01 00:00\nend: 2024-12-01 00:00"
	conformQuota(t, santiago, "wins_per_day: 1", func(_ *testing.T, r *rig) {
		for i, day := range [][2]string{
			{"2024-04-06T00:00:00-03:00", "2024-04-07T00:00:00-04:00"}, // 25 hours
			{"2024-09-07T00:00:00-04:00", "2024-09-08T01:00:00-03:00"}, // ends at a midnight that is skipped
			{"2024-09-08T01:00:00-03:00", "2024-09-09T00:00:00-03:00"}, // 23 hours
		} {
			player := fmt.Sprint("player", i)
			r.setClock(day[0])
			r.draws(player, "card")
			r.setClock(day[1])
			r.wait(-time.Millisecond)
			r.retryAt(r.draws(player, "limit_reached"), day[1])
			r.wait(time.Millisecond)
			r.draws(player, "card")
		}
	})
}

func TestMidnightRenewsTheDayButNotTheRound(t *testing.T) {
	conformQuota(t, `rounds: ["23:00-01:00"]`, "wins_per_day: 1", func(_ *testing.T, r *rig) {
		r.setClock("2027-02-01T23:30:00+08:00")
		request := r.request("ann")
		r.expect(request, "card")
		r.retryAt(r.draws("ann", "limit_reached"), "2027-02-02T00:00:00+08:00")
		r.wait(time.Hour)
		request.Key = "another"
		r.retryAt(r.expect(request, "already_tried"), "2027-02-02T23:00:00+08:00")
		r.draws("ann", "card")
		r.setClock("2027-02-02T23:00:00+08:00")
		r.expect(request, "limit_reached")
	})
}

func TestItemsStackToTheirCapAcrossTasks(t *testing.T) {
	conform(t, `
prizes: [{id: card, name: Card, kind: item, per_user: 3}, {id: latte, name: Latte, kind: coupon}]
tasks:
  - {id: rain, pois: stores, drops: [{prize: card, chance: 1, stock: 9}]}
  - {id: snow, pois: stores, drops: [{prize: card, chance: 1, stock: 9}, {prize: latte, fallback: true, stock: 1}]}`, func(t *testing.T, r *rig) {
		for i, task := range []string{"rain", "snow", "rain"} {
			if count := r.expect(r.requestIn(task, "ann"), "card").Award.NthOfPrize; count != int64(i+1) {
				t.Errorf("win %d has a count of %d", i+1, count)
			}
		}
		r.expect(r.requestIn("snow", "ann"), "latte")
		r.expect(r.requestIn("snow", "ann"), "limit_reached")
		r.draws("bo", "card")
		items, err := r.node().Items(t.Context(), "ann")
		if diff := cmp.Diff([]lottery.Stack{{Campaign: "spring", Prize: "card", Count: 3}}, items); err != nil || diff != "" {
			t.Error(err, diff)
		}
	})
}

func TestARefusalNamesTheNextRoundOnlyIfThatHelps(t *testing.T) {
	conform(t, `
rounds: ["11:00-13:00", "19:00-21:00"]
prizes:
  - {id: card, name: Card, kind: item, per_user: 2}
  - {id: pin, name: Pin, kind: item, per_user: 1}
  - {id: latte, name: Latte, kind: coupon, codes: imported}
tasks:
  - {id: rain, pois: stores, per: [round], drops: [{prize: card, chance: 1, stock: 1}, {prize: pin, fallback: true, stock: 9}]}
  - {id: snow, pois: stores, per: [round], drops: [{prize: latte, chance: 1, stock: 1}]}`, func(_ *testing.T, r *rig) {
		r.retryAt(r.draws("ann", "card", "pin", "limit_reached"), "2027-02-01T19:00:00+08:00")
		r.retryAt(r.expect(r.requestIn("snow", "ann"), "sold_out"), "")
		r.setClock("2027-02-01T19:00:00+08:00")
		r.retryAt(r.draws("ann", "card", "limit_reached"), "")
	})
}
