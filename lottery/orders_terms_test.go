package lottery_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redrain/redrain/lottery"
)

func TestTheCashOfATestIsNeverOfferedForPayment(t *testing.T) {
	conform(t, "\ntest: true"+strings.Replace(hooked, "{id: manual, kind: cash,", "{id: manual, payout: wechat, kind: cash,", 1), func(t *testing.T, r *rig) {
		ctx, cash := r.Context(), slices.Concat(r.winHooked("paid", 1), r.winHooked("manual", 1))
		card := r.winHooked("card", 1)[0]
		refusesPayment := func(id string) {
			in := lottery.Instruction{Award: id, Actor: "olga", Detail: "T1"}
			for _, act := range []func(context.Context, lottery.Instruction) (lottery.Order, error){r.node().MarkPaid, r.node().MarkFailed, r.node().Retry} {
				_, err := act(ctx, in)
				r.refused(err, "test campaign")
			}
		}
		for _, id := range cash {
			refusesPayment(id)
		}
		for _, filter := range []lottery.OrderFilter{{}, {Kind: "cash"}, {Campaign: "spring"}, {Player: "player1"}} {
			filter.Status, filter.Limit = "won", 10
			waiting, err := r.node().Orders(ctx, filter)
			if err != nil || slices.ContainsFunc(waiting, func(a lottery.Award) bool { return a.ID != card }) || (len(waiting) == 1) != (filter.Kind+filter.Player == "") {
				t.Errorf("%+v lists %+v (%v)", filter, waiting, err)
			}
		}
		if oldest, err := r.node().OldestCash(ctx, "spring", "won"); err != nil || !oldest.IsZero() {
			t.Errorf("cash waits since %v (%v)", oldest, err)
		}

		in := r.inbox(nil)
		r.deliver(0, in.Endpoint)
		r.untilEvents(3, "delivery = 'delivered' AND lane = 2")
		for _, h := range wantHooks(t, in, 3) {
			if h.Data.Pay || !strings.Contains(h.body, `"test":true`) {
				t.Errorf("the receiver got %s", h.body)
			}
		}
		if standstill, err := r.node().AfterRestore(ctx, "olga", r.now()); err != nil || standstill.InDoubt != 0 {
			t.Errorf("a restore leaves %+v (%v)", standstill, err)
		}
		r.changes(r.node().ReleasePayouts(ctx, "", "olga"))
		r.wait(48 * time.Hour)
		r.must(r.node().Expire(ctx))
		if order, err := r.node().Order(ctx, cash[0]); err != nil || order.Status != lottery.StatusExpired || len(order.Actions()) > 0 {
			t.Errorf("the order is %s, and offers %v (%v)", order.Status, order.Actions(), err)
		}
		refusesPayment(cash[0])
	})
}

func TestTheLedgerKeepsACouponToItsStores(t *testing.T) {
	conform(t, strings.Replace(hooked, "endpoint: cafe", "redeem_at: stores", 1), func(t *testing.T, r *rig) {
		order, err := r.node().Order(r.Context(), r.winHooked("latte", 1)[0])
		r.must(err)
		redeem := func(store string) error {
			_, err := r.node().Redeem(r.Context(), lottery.Till{Code: order.Code, Actor: "till", Store: store})
			return err
		}
		r.refused(redeem(""), "names no store")
		r.refused(redeem("stores2/a"), "is at stores2/a")
		r.refused(redeem("stores/"+strings.Repeat("a", 200)), "200 bytes")
		r.must(redeem("stores/a"))

		in := r.inbox(nil)
		r.deliver(0, in.Endpoint)
		r.untilEvents(2, "delivery = 'delivered'")
		for _, h := range wantHooks(t, in, 2) {
			if strings.Contains(h.body, `"store":"stores/a"`) != (h.Type == "award.redeemed") || !strings.Contains(h.body, `"redeem_at":"stores"`) {
				t.Errorf("the receiver got %s", h.body)
			}
		}
	})
}
