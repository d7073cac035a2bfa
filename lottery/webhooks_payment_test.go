package lottery_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/redrain/redrain/lottery"
)

func TestAnOrderIsPayingBeforeItsPayerIsAsked(t *testing.T) {
	conform(t, hooked, func(t *testing.T, r *rig) {
		in := r.inbox(func(h hook, _ http.ResponseWriter, _ *http.Request) {
			if order, err := r.node().Order(r.Context(), h.Data.ID); err != nil || order.Status != "paying" || !h.Data.Pay {
				t.Errorf("%s came for an order that is %q (%v)", h.body, order.Status, err)
			}
		})
		ids := r.winHooked("paid", 20)
		r.deliver(0, in.Endpoint)
		r.deliver(1, in.Endpoint)
		r.untilEvents(20, "delivery = 'delivered'")
		r.wait(48 * time.Hour)
		r.must(r.node().Expire(r.Context()))
		r.instruct(ids[0], "cancel wrong_state")
		if paying := r.number("SELECT COUNT(*) FROM awards WHERE status = 'paying'"); paying != 20 {
			t.Errorf("%d of 20 are paying after a 200 and their deadline", paying)
		}
		order, err := r.node().Order(r.Context(), ids[0])
		r.must(err)
		_, err = r.node().ReplayWebhooks(r.Context(), lottery.Replay{Event: order.Events[1].ID()})
		r.refused(err, "never sent")
	})
}

func TestNobodyIsAskedToPayWhatIsNoLongerOwed(t *testing.T) {
	conform(t, hooked, func(t *testing.T, r *rig) {
		in := r.inbox(func(h hook, w http.ResponseWriter, _ *http.Request) {
			if h.Data.Pay {
				w.WriteHeader(http.StatusBadGateway)
			}
		})
		r.winHooked("paid", 1)
		r.wait(24 * time.Hour) // overdue, though nobody has recorded that
		ids := r.winHooked("paid", 4)
		cancelled, paidByHand, paidLate, retried := ids[0], ids[1], ids[2], ids[3]
		r.instruct(cancelled, "cancel cancelled")
		r.instruct(paidByHand, "paid paid")
		r.deliver(0, in.Endpoint)
		r.untilEvents(3, "lane = 0 AND delivery = 'unsent' AND sends = 0")
		r.untilEvents(2, "lane = 0 AND sends = 1")

		r.instruct(paidLate, "paid paid")
		r.wait(6 * time.Second)
		r.untilEvents(1, "lane = 0 AND sends = 2")
		r.instruct(retried, "fail failed", "retry won")
		r.untilEvents(1, "lane = 0 AND attempt = 2 AND sends = 1")
		for _, id := range ids {
			r.replays(lottery.Replay{Event: r.firstEvent(id).ID()}, 1)
		}
		r.untilEvents(5, "lane = 0 AND delivery = 'unsent'")
		asked := map[string][]int64{}
		for _, h := range in.got() {
			if h.Data.Pay {
				asked[h.Data.ID] = append(asked[h.Data.ID], h.Data.Attempt)
			}
		}
		if len(asked) != 2 || len(asked[paidLate]) != 1 || len(asked[retried]) != 3 || asked[retried][2] != 2 {
			t.Errorf("the payer was asked for the attempts %v", asked)
		}
	})
}

func TestAHoldStopsRequestsToPayAndNothingElse(t *testing.T) {
	conform(t, hooked, func(t *testing.T, r *rig) {
		in := r.inbox(nil)
		r.changes(r.node().HoldPayouts(r.Context(), "spring", "finance", ""))
		r.winHooked("paid", 300)
		r.winHooked("card", 2)
		r.wait(25 * time.Hour) // past their deadline, which the hold suspends

		spring := r.revision
		r.revision = nil
		r.must(r.publish("id: autumn\nname: Autumn\ntime_zone: UTC\nstart: 2027-01-01\nend: 2028-01-01\ncurrency: CNY" + hooked))
		other := r.requestIn("paid", "ann")
		other.Campaign = "autumn"
		r.expect(other, "paid")
		r.revision = spring

		first := r.deliver(0, in.Endpoint)
		r.untilEvents(3, "delivery = 'delivered'")
		r.untilEvents(300, "lane = -1")
		r.changes(r.node().HoldPayouts(r.Context(), "", "finance", ""))
		r.changes(r.node().ReleasePayouts(r.Context(), "spring", "finance"))
		r.winHooked("card", 1)
		r.untilEvents(4, "delivery = 'delivered'")
		wantHooks(t, in, 4)
		if paying := r.number("SELECT COUNT(*) FROM awards WHERE status = 'paying'"); paying != 1 {
			t.Errorf("%d orders are paying, want only the other campaign's", paying)
		}
		first.stop()
		r.deliver(1, in.Endpoint)
		r.changes(r.node().HoldPayouts(r.Context(), "autumn", "finance", ""))
		r.changes(r.node().ReleasePayouts(r.Context(), "", "finance"))
		r.untilEvents(304, "delivery = 'delivered'")
		wantHooks(t, in, 304)
	})
}
