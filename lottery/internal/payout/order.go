package payout

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
	"github.com/redrain/redrain/lottery/internal/wechat"
)

const (
	actor     = tables.WeChatActor
	leaseTime = 45 * time.Second
)

// order is an award with one of its bills, as a transaction saw them.
type order struct {
	award *tables.Award
	// bill is zero if the attempt has none.
	bill  tables.Bill
	holds orders.Holds
	now   time.Time
}

func (o *order) open() bool { return o.bill.Number != "" && o.bill.State.Open() }

// paid may hold while the bill is open, if an earlier one was paid late.
func (o *order) paid() bool { return o.award.Status == tables.Paid }

func (o *order) held() bool { return o.holds.Held(o.award.Campaign) }

func (o *order) overdue() bool { return orders.Overdue(o.award, o.holds, o.now) }

func (o *order) leased() bool { return o.open() && o.bill.LeasedUntil > rules.MillisOf(o.now) }

// takeLease takes an open bill unless another node has it. Should this node die,
// the bill falls due as the lease lapses.
func (o *order) takeLease() bool {
	if !o.open() || o.leased() {
		return false
	}
	o.bill.LeasedUntil = rules.MillisOf(o.now.Add(leaseTime))
	o.bill.DueAt = o.bill.LeasedUntil
	return true
}

// edit is editAttempt for an award's present attempt.
func (p *Payer) edit(ctx context.Context, award string, change func(*sqldb.Tx, *order) error) (*order, error) {
	return p.editAttempt(ctx, award, 0, change)
}

// editAttempt changes a bill under its award's lock. If that closes the bill,
// the order moves in the same transaction.
func (p *Payer) editAttempt(ctx context.Context, award string, attempt int64, change func(*sqldb.Tx, *order) error) (o *order, err error) {
	err = p.DB.Write(ctx, func(tx *sqldb.Tx) error {
		if o, err = p.lock(ctx, tx, award, attempt); err != nil {
			return err
		}
		before := o.bill
		if err := change(tx, o); err != nil || o.bill == before {
			return err
		}
		return p.save(ctx, tx, o, before)
	})
	return o, err
}

func (p *Payer) save(ctx context.Context, tx *sqldb.Tx, o *order, before tables.Bill) error {
	if o.bill.State != before.State && !o.bill.State.Open() {
		o.bill = withoutWork(o.bill)
		if err := p.conclude(ctx, tx, o, before.State); err != nil {
			return err
		}
	}
	return tables.Bills.Upsert(ctx, tx, o.bill)
}

// conclude does to an order what follows from its bill's new, final state.
func (p *Payer) conclude(ctx context.Context, tx *sqldb.Tx, o *order, before tables.BillState) error {
	switch {
	case o.paid() && o.bill.State == tables.BillSucceeded:
		p.flagPaidTwice(o)
		return nil
	case o.paid():
		return nil
	case !before.Open():
		return p.payLate(ctx, tx, o, before)
	}
	event, why := p.ending(o)
	return orders.Move(ctx, tx, event, why, o.award)
}

// withoutWork clears the pending work of a bill that has closed. Whoever had its lease loses it.
func withoutWork(bill tables.Bill) tables.Bill {
	bill.DueAt, bill.LeasedUntil, bill.Parked, bill.Package, bill.Flag = 0, 0, "", "", ""
	return bill
}

func (p *Payer) lock(ctx context.Context, tx *sqldb.Tx, id string, attempt int64) (*order, error) {
	award, err := orders.Lock(ctx, tx, id)
	if err != nil {
		return nil, err
	}
	o := &order{award: award, now: p.Now()}
	if o.bill, _, err = tables.First(tables.Bills.Find(ctx, tx, tables.Bill{Award: id, Attempt: cmp.Or(attempt, award.Attempt)})); err != nil {
		return nil, err
	}
	o.holds, err = orders.LockHolds(ctx, tx, id)
	return o, err
}

// record stores WeChat's report. A closed bill stays as it is, unless money has moved after all.
func (p *Payer) record(o *order, report wechat.Report) {
	b := &o.bill
	if o.paidLateBy(report) {
		b.State, b.TransferNo = report.State, cmp.Or(report.TransferNo, b.TransferNo)
		return
	}
	if !o.open() {
		if !report.State.Open() && report.State != b.State {
			p.Logger.Error("WeChat Pay contradicts a closed bill; look it up on the merchant platform", "bill", b.Number, "recorded", b.State, "reported", report.State)
		}
		return
	}
	b.State, b.FailReason = report.State, fmt.Sprintf("%.200s", report.FailReason)
	b.TransferNo, b.Package = cmp.Or(report.TransferNo, b.TransferNo), cmp.Or(report.Package, b.Package)
}

// ending says what a bill that has just closed does to its order.
func (p *Payer) ending(o *order) (tables.EventType, orders.Change) {
	b, unconfirmed := o.bill, orders.Change{Actor: actor, Detail: "the bill closed unconfirmed", At: o.now}
	switch {
	case b.State == tables.BillSucceeded:
		return tables.AwardPaid, orders.Change{Actor: actor, Detail: b.TransferNo, At: o.now}
	case b.CancelActor != "":
		return tables.AwardCancelled, orders.Change{Actor: b.CancelActor, Detail: b.CancelReason, At: o.now}
	case b.State == tables.BillFailed && b.FailReason != p.Client.UnconfirmedReason:
		return tables.AwardFailed, orders.Change{Actor: actor, Detail: b.FailReason, At: o.now}
	case o.overdue():
		return tables.AwardExpired, unconfirmed
	}
	return tables.AwardReopened, unconfirmed
}

func closedUnpaid(b tables.Bill) bool { return !b.State.Open() && b.State != tables.BillSucceeded }

// paidLateBy reports whether WeChat has paid a bill that the ledger has closed as unpaid.
func (o *order) paidLateBy(report wechat.Report) bool {
	return closedUnpaid(o.bill) && report.State == tables.BillSucceeded
}

// payLate makes an order paid by a bill that had been closed, so that it gets no
// further one. If it has a newer bill already, that is to be cancelled.
func (p *Payer) payLate(ctx context.Context, tx *sqldb.Tx, o *order, closedAs tables.BillState) error {
	p.Logger.Error("WeChat Pay has paid a bill that was closed, so its order is now paid; check that the winner was not paid in another way, then run: redrain orders acknowledge",
		"award", o.award.ID, "bill", o.bill.Number, "closed_as", closedAs, "order_was", o.award.Status)
	o.bill.Flag = tables.PaidLate
	if o.award.Status == tables.Paying {
		newer, err := currentBill(ctx, tx, o.award)
		if err != nil {
			return err
		}
		newer = orders.RequestCancel(newer, orders.Change{Actor: actor, Detail: "an earlier bill has paid the order", At: o.now})
		if err := tables.Bills.Upsert(ctx, tx, newer); err != nil {
			return err
		}
	}
	return orders.Move(ctx, tx, tables.AwardPaid, orders.Change{Actor: actor, Detail: o.bill.TransferNo, At: o.now}, o.award)
}

func (p *Payer) flagPaidTwice(o *order) {
	p.Logger.Error("WeChat Pay has paid an order a second time; recover the money or write it off, then run: redrain orders acknowledge",
		"award", o.award.ID, "bill", o.bill.Number, "fen", o.award.AmountMinor)
	o.bill.Flag = tables.PaidTwice
}
