package payer

import (
	"context"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// Bills returns an order's bills, oldest first.
func Bills(ctx context.Context, tx *sqldb.Tx, award string) ([]tables.Bill, error) {
	var bills []tables.Bill
	err := tx.SelectContext(ctx, &bills, tables.Bills.Select()+" WHERE award = ? ORDER BY attempt", award)
	return bills, err
}

// Unpark lets a bill that is parked or over a quota be sent again, under the same
// number. Like AskToCancel it needs the award's lock, and leaves the requests to a server.
func Unpark(ctx context.Context, tx *sqldb.Tx, bill tables.Bill, change orders.Change) error {
	if bill.Parked == "" && bill.Flag != tables.OverQuota {
		return rules.Refuse(rules.WrongState, "award %s is paying, and its bill is not parked; wait for WeChat's word", bill.Award)
	}
	if bill.Parked, bill.Failures = "", 0; bill.Flag == tables.OverQuota {
		bill.Flag = ""
	}
	return hasten(ctx, tx, bill, change)
}

// AskToCancel has an open bill cancelled, and with it the order, unless the winner confirms first.
func AskToCancel(ctx context.Context, tx *sqldb.Tx, bill tables.Bill, change orders.Change) error {
	if bill.CancelActor == "" {
		bill.CancelActor, bill.CancelReason = change.Actor, change.Detail
	}
	return hasten(ctx, tx, bill, change)
}

func hasten(ctx context.Context, tx *sqldb.Tx, bill tables.Bill, change orders.Change) error {
	if err := change.Check(); err != nil {
		return err
	}
	bill.DueAt = rules.MillisOf(change.At)
	return tables.Bills.Upsert(ctx, tx, bill)
}
