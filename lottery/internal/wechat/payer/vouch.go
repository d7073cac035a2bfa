package payer

import (
	"cmp"
	"context"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// maxVouchedAttempts keeps a mistyped number from writing millions of events.
const maxVouchedAttempts = 100

// Vouch ends the doubt of a locked award on a person's word. With the number of
// a bill that was paid, the order is paid under the change's detail.
func Vouch(ctx context.Context, tx *sqldb.Tx, award *tables.Award, paidBill string, change orders.Change) error {
	switch doubted, err := tables.InDoubt(ctx, tx, award.ID); {
	case err != nil:
		return err
	case !doubted:
		return rules.Refuse(rules.WrongState, "award %s is not in doubt, so there is nothing to vouch for", award.ID)
	}
	if paidBill != "" {
		if err := takeAsPaid(ctx, tx, award, paidBill, change); err != nil {
			return err
		}
	}
	return tables.Doubts.Delete(ctx, tx, tables.Doubt{Award: award.ID})
}

func takeAsPaid(ctx context.Context, tx *sqldb.Tx, award *tables.Award, number string, change orders.Change) error {
	_, attempt, _ := tables.SplitBillNumber(number)
	if first := firstUnknownAttempt(award); number != tables.BillNumber(award.ID, attempt) || attempt < first || attempt >= first+maxVouchedAttempts {
		return rules.Refuse(rules.Invalid, "bill %.40q cannot have paid this order; the first that can is %s", number, tables.BillNumber(award.ID, first))
	}
	now := rules.MillisOf(change.At)
	bill := tables.Bill{Award: award.ID, Attempt: attempt, Number: number, CreatedAt: now}
	if award.Status == tables.Paying {
		open, err := tables.Bills.Find(ctx, tx, tables.Bill{Award: award.ID, Attempt: award.Attempt})
		if err != nil || len(open) == 0 {
			return cmp.Or[error](err, rules.Refuse(rules.WrongState, "award %s is paying without a bill; run `redrain verify`", award.ID))
		}
		if attempt == award.Attempt {
			bill = open[0]
		} else if err := supersede(ctx, tx, award, open[0], change); err != nil {
			return err
		}
	}
	if err := catchUp(ctx, tx, award, attempt, change); err != nil {
		return err
	}
	bill.State, bill.TransferNo = tables.BillSucceeded, change.Detail
	if err := tables.Bills.Upsert(ctx, tx, atRest(bill)); err != nil {
		return err
	}
	return orders.Move(ctx, tx, tables.AwardPaid, change, award)
}

// supersede ends a bill that must have closed unpaid, since a later one exists.
func supersede(ctx context.Context, tx *sqldb.Tx, award *tables.Award, bill tables.Bill, change orders.Change) error {
	bill.State, change.Detail = tables.BillVoid, "a later bill was paid"
	if err := tables.Bills.Upsert(ctx, tx, atRest(bill)); err != nil {
		return err
	}
	return orders.Move(ctx, tx, tables.AwardReopened, change, award)
}
