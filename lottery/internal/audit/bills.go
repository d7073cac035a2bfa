package audit

import (
	"context"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// billRow is one bill beside its order. Either side may be missing.
type billRow struct {
	Award       string           `db:"award"`
	Payout      config.Payout    `db:"payout"`
	Status      tables.Status    `db:"status"`
	Attempt     int64            `db:"attempt"`
	BillAttempt int64            `db:"bill_attempt"`
	Number      string           `db:"number"`
	State       tables.BillState `db:"state"`
	DueAt       int64            `db:"due_at"`
}

// checkBills allows only an order's present attempt to be open or to have
// succeeded. An attempt has one row, so there is at most one of either.
func (a *auditor) checkBills(ctx context.Context) error {
	err := each(ctx, a, `
		SELECT b.award, COALESCE(a.payout, '') AS payout, COALESCE(a.status, '') AS status, COALESCE(a.attempt, 0) AS attempt,
			b.attempt AS bill_attempt, b.number, b.state, b.due_at
		FROM bills b LEFT JOIN awards a ON a.id = b.award`, a.checkBill)
	if err != nil {
		return err
	}
	return each(ctx, a, `
		SELECT a.id AS award, a.status FROM awards a LEFT JOIN bills b ON b.award = a.id AND b.attempt = a.attempt
		WHERE a.payout = 'wechat' AND a.status IN ('paying', 'paid') AND b.award IS NULL`,
		func(r billRow) { a.fault("bill", "award %s is %s through WeChat without a bill", r.Award, r.Status) })
}

func (a *auditor) checkBill(r billRow) {
	present, open, succeeded := r.BillAttempt == r.Attempt, r.State.Open(), r.State == tables.BillSucceeded
	switch {
	case r.Payout != config.PayoutWeChat || r.BillAttempt > r.Attempt:
		a.fault("bill", "bill %s belongs to no attempt of an award that WeChat pays", r.Number)
	case r.Number != tables.BillNumber(r.Award, r.BillAttempt):
		a.fault("bill", "bill %s is not numbered after attempt %d of award %s", r.Number, r.BillAttempt, r.Award)
	case !present && (open || succeeded):
		a.fault("bill", "bill %s is %s, yet its award went on to attempt %d", r.Number, r.State, r.Attempt)
	case present && (open != (r.Status == tables.Paying) || succeeded != (r.Status == tables.Paid) || r.Status == tables.Won):
		a.fault("bill", "bill %s is %s, but its award is %s", r.Number, r.State, r.Status)
	case open && r.DueAt == 0:
		a.fault("bill", "bill %s is open, but never due to be queried", r.Number)
	}
}
