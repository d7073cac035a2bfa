package payer

import (
	"context"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/tables"
	"github.com/redrain/redrain/lottery/internal/wechat"
)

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
