package payer

import (
	"context"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// maxVouchedAttempts keeps a mistyped number from writing millions of events.
const maxVouchedAttempts = 100

// VouchUnpaid ends the doubt of a locked award on a person's word that no bill of it was paid.
func VouchUnpaid(ctx context.Context, tx *sqldb.Tx, award *tables.Award, change orders.Change) error {
	if err := tables.Doubts.Delete(ctx, tx, tables.Doubt{Award: award.ID}); err != nil || award.Status != tables.Paying {
		return err
	}
	bill, err := currentBill(ctx, tx, award)
	if err != nil || !forgettable(bill.CreatedAt, change.At) {
		return err // WeChat can still tell how this one ends
	}
	change.Detail = "the bill is not on the statement"
	if err := void(ctx, tx, award, bill, change); err != nil || bill.CancelActor == "" {
		return err
	}
	return orders.Move(ctx, tx, tables.AwardCancelled, orders.Change{Actor: bill.CancelActor, Detail: bill.CancelReason, At: change.At}, award)
}

// VouchPaid is for a bill that the statement shows as paid. The change's detail is the transfer's number.
func VouchPaid(ctx context.Context, tx *sqldb.Tx, award *tables.Award, number string, change orders.Change) error {
	if err := tables.Doubts.Delete(ctx, tx, tables.Doubt{Award: award.ID}); err != nil {
		return err
	}
	_, attempt, _ := tables.SplitBillNumber(number)
	if first := firstUnknownAttempt(award); number != tables.BillNumber(award.ID, attempt) || attempt < first || attempt >= first+maxVouchedAttempts {
		return rules.Refuse(rules.Invalid, "bill %.40q cannot have paid this order; the first that can is %s", number, tables.BillNumber(award.ID, first))
	}
	bill := tables.Bill{Award: award.ID, Attempt: attempt, Number: number, CreatedAt: rules.MillisOf(change.At)}
	err := catchUp(ctx, tx, award, attempt, change)
	if err == nil && award.Status == tables.Paying {
		bill, err = currentBill(ctx, tx, award)
	}
	if err != nil {
		return err
	}
	bill.State, bill.TransferNo = tables.BillSucceeded, change.Detail
	if err := tables.Bills.Upsert(ctx, tx, atRest(bill)); err != nil {
		return err
	}
	return orders.Move(ctx, tx, tables.AwardPaid, change, award)
}
