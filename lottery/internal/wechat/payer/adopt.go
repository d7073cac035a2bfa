package payer

import (
	"cmp"
	"context"
	"fmt"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// adoptAll takes an order through what it did in the lost interval, and ends its doubt.
func (p *Payer) adoptAll(ctx context.Context, tx *sqldb.Tx, award string, lost []lostBill) error {
	if _, err := orders.Lock(ctx, tx, award); err != nil {
		return err
	}
	if doubted, err := tables.InDoubt(ctx, tx, award); err != nil || !doubted {
		return err // another node was quicker, and its news may be newer
	}
	for _, bill := range lost {
		if err := p.adopt(ctx, tx, award, bill); err != nil {
			return err
		}
	}
	return tables.Doubts.Delete(ctx, tx, tables.Doubt{Award: award})
}

func (p *Payer) adopt(ctx context.Context, tx *sqldb.Tx, award string, lost lostBill) error {
	o, err := p.lock(ctx, tx, award, lost.attempt)
	if err != nil {
		return err
	}
	if o.bill.Number == "" {
		if err := catchUp(ctx, tx, o.award, lost.attempt, orders.Change{Actor: actor, At: o.now}); err != nil {
			return err
		}
		if err := p.openBill(ctx, tx, o); err != nil {
			return err
		}
		o.bill.LeasedUntil, o.bill.DueAt = 0, rules.MillisOf(o.now)
	} else if lost.report.State.Open() {
		return nil // the ledger follows this one already
	}
	before := o.bill
	p.record(o, lost.report)
	return p.save(ctx, tx, o, before)
}

// catchUp brings an order to a later attempt, as won. That attempt has a bill,
// so one that the ledger still has as open must have closed unpaid.
func catchUp(ctx context.Context, tx *sqldb.Tx, award *tables.Award, attempt int64, change orders.Change) error {
	if award.Status == tables.Paying && award.Attempt < attempt {
		bill, err := currentBill(ctx, tx, award)
		if change.Detail = "a later bill exists"; err == nil {
			err = void(ctx, tx, award, bill, change)
		}
		if err != nil {
			return err
		}
	}
	change.Detail = "as before the restore"
	for award.Attempt < attempt {
		event := tables.AwardRetried
		if award.Status == tables.Won {
			event = tables.AwardExpired
		}
		if err := orders.Move(ctx, tx, event, change, award); err != nil {
			return fmt.Errorf("WeChat Pay has a bill for attempt %d: %w", attempt, err)
		}
	}
	return nil
}

// currentBill returns the bill of an award that is paying.
func currentBill(ctx context.Context, tx *sqldb.Tx, award *tables.Award) (tables.Bill, error) {
	found, err := tables.Bills.Find(ctx, tx, tables.Bill{Award: award.ID, Attempt: award.Attempt})
	if err != nil || len(found) == 0 {
		return tables.Bill{}, cmp.Or[error](err, rules.Refuse(rules.WrongState, "award %s is paying without a bill; run `redrain verify`", award.ID))
	}
	return found[0], nil
}

// void ends a bill of which WeChat will never tell, and opens the next attempt.
func void(ctx context.Context, tx *sqldb.Tx, award *tables.Award, bill tables.Bill, change orders.Change) error {
	bill.State = tables.BillVoid
	if err := tables.Bills.Upsert(ctx, tx, atRest(bill)); err != nil {
		return err
	}
	return orders.Move(ctx, tx, tables.AwardReopened, change, award)
}
