package desk

import (
	"fmt"
	"testing"

	"github.com/redrain/redrain/lottery"
)

func TestWhatCashWaitsFor(t *testing.T) {
	gaveUp := func(attempt int64) []Event {
		return []Event{{Type: "award.won", Attempt: attempt, Delivery: "gave_up"}}
	}
	for _, c := range []struct {
		payout, status, hold string
		blocked              bool
		events               []Event
		bills                []Bill
		want                 string
	}{
		{payout: "wechat", status: "won", hold: "autumn", want: "awaits_collect [cancel]"},
		{payout: "wechat", status: "won", hold: "spring", want: "held [cancel]"},
		{payout: "wechat", status: "won", blocked: true, want: "blocked [cancel]"},
		{payout: "wechat", status: "paying", hold: "spring", bills: []Bill{{State: "WAIT_USER_CONFIRM"}}, want: "awaits_confirm [cancel]"},
		{payout: "wechat", status: "paying", bills: []Bill{{Parked: "old"}, {State: "ACCEPTED"}}, want: "transferring [cancel]"},
		{payout: "wechat", status: "paying", bills: []Bill{{Parked: "refused"}}, want: "parked [retry cancel]"},
		{payout: "wechat", status: "paying", bills: []Bill{{CancelAskedBy: "ann"}}, want: "cancelling []"},
		{payout: "wechat", status: "paying", hold: "spring", bills: []Bill{{State: "UNKNOWN"}}, want: "held [cancel]"},
		{payout: "wechat", status: "paying", bills: []Bill{{Flag: "stalled"}}, want: "stalled [cancel]"},
		{payout: "wechat", status: "paying", bills: []Bill{{Flag: "over_quota"}}, want: "over_quota [retry cancel]"},
		{payout: "wechat", status: "paid", bills: []Bill{{Flag: "paid_late"}, {Flag: "paid_twice"}}, want: "paid_twice [acknowledge]"},
		{payout: "wechat", status: "paid", bills: []Bill{{Flag: "paid_late", AcknowledgedBy: "kim"}}, want: "paid []"},
		{payout: "wechat", status: "expired", want: "cash_expired [retry]"},
		{payout: "webhook", status: "won", blocked: true, want: "awaits_webhook [paid failed cancel]"},
		{payout: "webhook", status: "paying", events: gaveUp(1), want: "with_payer [paid failed]"},
		{payout: "webhook", status: "paying", events: gaveUp(2), want: "undelivered [paid failed]"},
		{payout: "manual", status: "won", events: gaveUp(2), want: "awaits_manual [paid failed cancel]"},
	} {
		var holds []lottery.Hold
		if c.hold != "" {
			holds = []lottery.Hold{{Campaign: c.hold}}
		}
		order := Order{Campaign: "spring", Kind: "cash", Payout: c.payout, Status: c.status, Attempt: 2}
		if got := (OrderHistory{Order: order, Events: c.events, Bills: c.bills}).progress(holds, c.blocked); fmt.Sprint(got.Stage, " ", got.Actions) != c.want {
			t.Errorf("%+v: got %s %v", c, got.Stage, got.Actions)
		}
	}
}
