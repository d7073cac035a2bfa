package desk

import (
	"context"
	"slices"

	"github.com/redrain/redrain/lottery"
)

// OrderProgress is an order with what it waits for, and what can be done about it.
type OrderProgress struct {
	OrderHistory
	Stage   string   `json:"stage" doc:"in_stack, coupon_ready, redeemed, coupon_expired, awaits_manual, awaits_webhook, awaits_collect, held, blocked, undelivered, with_payer, awaits_confirm, transferring, stalled, over_quota, parked, cancelling, in_doubt, paid, paid_late, paid_twice, failed, cash_expired or cancelled."`
	Actions []string `json:"actions" doc:"Those of paid, failed, retry, cancel, vouch and acknowledge that its state allows."`
}

// Progress says where one order stands.
func (d *Desk) Progress(ctx context.Context, actor Actor, ref Ref) (OrderProgress, error) {
	history, err := d.Order(ctx, actor, ref)
	if err != nil {
		return OrderProgress{}, err
	}
	holds, err := d.ledger.Holds(ctx)
	if err != nil {
		return OrderProgress{}, err
	}
	blockedSince, err := d.ledger.BlockedSince(ctx, history.User)
	return history.progress(holds, !blockedSince.IsZero()), err
}

func (o OrderHistory) progress(holds []lottery.Hold, blocked bool) OrderProgress {
	held := slices.ContainsFunc(holds, func(h lottery.Hold) bool { return h.Campaign == "" || h.Campaign == o.Campaign })
	return OrderProgress{o, o.stage(held, blocked), o.actions()}
}

func (o OrderHistory) stage(held, blocked bool) string {
	switch {
	case o.InDoubt:
		return "in_doubt"
	case o.unacknowledged() != "":
		return o.unacknowledged()
	case o.Kind == "item":
		return "in_stack"
	case o.Status == "expired":
		return o.Kind + "_expired"
	case o.Status == "paying":
		return o.stageInFlight(held)
	case o.Status != "won":
		return o.Status
	case o.Kind == "coupon":
		return "coupon_ready"
	case held:
		return "held"
	case o.Payout == "wechat" && blocked:
		return "blocked"
	case o.Payout == "wechat":
		return "awaits_collect"
	case o.undelivered():
		return "undelivered"
	}
	return "awaits_" + o.Payout
}

func (o OrderHistory) stageInFlight(held bool) string {
	switch bill := o.lastBill(); {
	case o.undelivered():
		return "undelivered"
	case o.Payout != "wechat":
		return "with_payer"
	case bill.CancelAskedBy != "":
		return "cancelling"
	case bill.Parked != "":
		return "parked"
	case bill.Flag != "":
		return bill.Flag
	case bill.State == "UNKNOWN" && held:
		return "held"
	case bill.State == "WAIT_USER_CONFIRM":
		return "awaits_confirm"
	}
	return "transferring"
}

// undelivered reports whether this attempt's request to pay was given up on.
func (o OrderHistory) undelivered() bool {
	return o.Payout == "webhook" && slices.ContainsFunc(o.Events, func(e Event) bool {
		return e.Attempt == o.Attempt && e.Delivery == "gave_up" && (e.Type == "award.won" || e.Type == "award.retried")
	})
}

// unacknowledged returns the graver flag of the payments that nobody has dealt with, or "".
func (o OrderHistory) unacknowledged() string {
	for _, flag := range []string{"paid_twice", "paid_late"} {
		if slices.ContainsFunc(o.Bills, func(b Bill) bool { return b.Flag == flag && b.AcknowledgedBy == "" }) {
			return flag
		}
	}
	return ""
}

func (o OrderHistory) lastBill() Bill {
	if len(o.Bills) == 0 {
		return Bill{}
	}
	return o.Bills[len(o.Bills)-1]
}

// actions foretells what the ledger would take. The ledger decides, under its lock.
func (o OrderHistory) actions() []string {
	switch {
	case o.DoubtProblem != "":
		return []string{"vouch"}
	case o.InDoubt:
		return []string{}
	}
	actions := []string{}
	allow := func(action string, applies bool, statuses ...string) {
		if applies && slices.Contains(statuses, o.Status) {
			actions = append(actions, action)
		}
	}
	cash, weChat, bill := o.Kind == "cash", o.Payout == "wechat", o.lastBill()
	allow("paid", cash && !weChat, "won", "paying", "failed", "expired")
	allow("failed", cash && !weChat, "won", "paying")
	allow("retry", cash, "failed", "expired")
	allow("retry", (bill.Parked != "" || bill.Flag == "over_quota") && bill.CancelAskedBy == "", "paying")
	allow("acknowledge", o.unacknowledged() != "", "paid")
	allow("cancel", o.Kind != "item", "won", "failed")
	allow("cancel", weChat && bill.CancelAskedBy == "", "paying")
	return actions
}
