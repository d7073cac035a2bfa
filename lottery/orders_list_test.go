package lottery_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redrain/redrain/lottery"
)

func (r *rig) wantListed(filter lottery.OrderFilter, want ...string) {
	r.Helper()
	filter.Limit = 10
	awards, err := r.node().Orders(r.Context(), filter)
	r.must(err)
	var got []string
	for _, award := range awards {
		if got = append(got, award.ID); filter.Status != "" && string(award.Status) != filter.Status {
			r.Errorf("%+v lists an order that is %s", filter, award.Status)
		}
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		r.Errorf("%+v lists %v, want %v", filter, got, want)
	}
}

func TestALapsedCouponIsExpiredWhetherRecordedOrNot(t *testing.T) {
	conform(t, tenners, func(t *testing.T, r *rig) {
		won, expired := lottery.OrderFilter{Status: "won"}, lottery.OrderFilter{Status: "expired"}
		cash, coupon, card, withdrawn := r.winAt("rain", "cash"), r.winAt("cups", "latte"), r.winAt("deck", "card"), r.winAt("cups", "latte")
		r.instruct(withdrawn, "cancel cancelled")
		r.setClock("2027-02-05T23:59:59+08:00")
		r.wantListed(won, cash, coupon, card)
		r.wantListed(expired)

		r.wait(time.Second)
		r.wantListed(won, cash, card)
		r.wantListed(expired, coupon)
		r.instruct(coupon, "cancel wrong_state")

		r.must(r.node().Expire(t.Context()))
		r.wantListed(won, card)
		r.wantListed(expired, cash, coupon)
		r.wantListed(lottery.OrderFilter{Status: "cancelled"}, withdrawn)
	})
}

func TestAHoldStopsABacklogOfExpiriesMidway(t *testing.T) {
	conform(t, strings.Replace(tenners, "stock: 10, budget: 100", "stock: 260, budget: 2600", 1), func(t *testing.T, r *rig) {
		r.tally(r.race(260, r.crowd), map[string]int{"cash": 260})
		r.wait(24 * time.Hour)
		// The hold arrives with the first batch.
		r.exec("CREATE TRIGGER late_hold AFTER INSERT ON events FOR EACH ROW BEGIN DELETE FROM holds; INSERT INTO holds VALUES ('', 'finance', '', 1, 0); END")
		r.must(r.node().Expire(t.Context()))
		if waiting := r.number("SELECT COUNT(*) FROM awards WHERE status = 'won'"); waiting == 0 || waiting == 260 {
			t.Errorf("%d of 260 still wait, want those after the first batch", waiting)
		}
	})
}
