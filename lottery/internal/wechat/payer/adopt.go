package payer

import (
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

// catchUp brings an order without an open bill to a later attempt, as won.
func catchUp(ctx context.Context, tx *sqldb.Tx, award *tables.Award, attempt int64, change orders.Change) error {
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
