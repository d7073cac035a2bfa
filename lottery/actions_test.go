package lottery_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/internal/testrig"
	"github.com/redrain/redrain/lottery"
	"github.com/redrain/redrain/lottery/internal/tables"
)

func TestAnOrderOffersTheActionsThatTheLedgerTakes(t *testing.T) {
	t.Parallel()
	r := newRig(t, testrig.SQLite(t), tenners)
	node := r.node()
	take := map[string]func(context.Context, lottery.Instruction) (lottery.Order, error){
		"paid": node.MarkPaid, "failed": node.MarkFailed, "retry": node.Retry,
		"acknowledge": node.Acknowledge, "cancel": node.Cancel, "vouch": node.VouchUnpaid,
	}
	for _, order := range everyStateOfAnOrder() {
		for action, do := range take {
			before := r.plant(order)
			after, err := do(t.Context(), lottery.Instruction{Award: before.ID, Actor: "finance"})
			offered, changed := slices.Contains(before.Actions(), action), err == nil && stateOf(after) != stateOf(before)
			// The ledger also takes these, which would only confuse on a page.
			hidden := action == "acknowledge" && order.InDoubt || action == "retry" && len(order.Bills) > 0 && order.Bills[0].CancelActor != ""
			if offered != changed && (offered || !hidden) {
				t.Errorf("%s: %s is offered: %t, but changes it: %t (%v)", stateOf(before), action, offered, changed, err)
			}
			if err != nil && message.Of(err).Code == "" {
				t.Errorf("%s: %s is refused without a code: %v", stateOf(before), action, err)
			}
		}
	}
}

func TestAPaidOrderWithoutEventsTakesNoOtherReference(t *testing.T) {
	t.Parallel()
	r := newRig(t, testrig.SQLite(t), tenners)
	order := r.plant(lottery.Order{Award: lottery.Award{Kind: "cash", Payout: "manual", Status: "paid"}})
	_, err := r.node().MarkPaid(t.Context(), lottery.Instruction{Award: order.ID, Actor: "finance", Detail: "second transfer"})
	r.refused(err, "was paid already")
}

func everyStateOfAnOrder() (all []lottery.Order) {
	add := func(award lottery.Award, bills ...lottery.Bill) {
		all = append(all, lottery.Order{Award: award, Bills: bills})
		if award.Payout == "wechat" {
			all = append(all, lottery.Order{Award: award, Bills: bills, InDoubt: true}, lottery.Order{Award: award, Bills: bills, InDoubt: true, DoubtProblem: "too old"})
		}
	}
	add(lottery.Award{Kind: "item", Status: "won"})
	add(lottery.Award{Kind: "coupon", Status: "won", ExpiresAt: 1})
	add(lottery.Award{Kind: "cash", Payout: "manual", Status: "failed", Player: "erased-AAAAAAAAAAAAAAAAAAAAAAAAAA"})
	for _, status := range []tables.Status{"won", "redeemed", "expired", "cancelled"} {
		add(lottery.Award{Kind: "coupon", Status: status})
	}
	for _, status := range []tables.Status{"won", "paying", "paid", "failed", "expired", "cancelled"} {
		add(lottery.Award{Kind: "cash", Payout: "manual", Status: status})
		add(lottery.Award{Kind: "cash", Payout: "webhook", Status: status})
		if status != "paying" {
			add(lottery.Award{Kind: "cash", Payout: "wechat", Status: status})
		}
	}
	for _, bill := range []lottery.Bill{{}, {Parked: "refused"}, {Flag: "over_quota"}, {Flag: "stalled"}, {CancelActor: "kim"}, {CancelActor: "kim", Parked: "refused"}} {
		bill.State = "UNKNOWN"
		add(lottery.Award{Kind: "cash", Payout: "wechat", Status: "paying"}, bill)
	}
	for _, bill := range []lottery.Bill{{}, {Flag: "paid_late"}, {Flag: "paid_twice"}, {Flag: "paid_late", AcknowledgedBy: "kim"}} {
		bill.State = "SUCCESS"
		add(lottery.Award{Kind: "cash", Payout: "wechat", Status: "paid"}, bill)
	}
	return all
}

// plant writes an order straight into the tables, and reads it back.
func (r *rig) plant(o lottery.Order) lottery.Order {
	ctx := r.Context()
	o.ID, o.Attempt = fmt.Sprintf("%026d", r.serial.Add(1)), 1
	r.must(r.db.Write(ctx, func(tx *sqldb.Tx) error {
		r.must(tables.Awards.Insert(ctx, tx, o.Award))
		for _, bill := range o.Bills {
			bill.Award, bill.Attempt, bill.Number = o.ID, 1, o.ID+"1"
			r.must(tables.Bills.Insert(ctx, tx, bill))
		}
		if o.InDoubt {
			return tables.Reconciliations.Insert(ctx, tx, tables.Reconciliation{Award: o.ID, Problem: o.DoubtProblem})
		}
		return nil
	}))
	o, err := r.node().Order(ctx, o.ID)
	r.must(err)
	return o
}

func stateOf(o lottery.Order) string {
	state := fmt.Sprint(o.Kind, " ", o.Payout, " ", o.Status, " ", o.InDoubt, o.DoubtProblem)
	for _, b := range o.Bills {
		state += fmt.Sprint([]string{string(b.State), b.Parked, string(b.Flag), b.CancelActor, b.AcknowledgedBy})
	}
	return state
}
