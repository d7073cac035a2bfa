package audit

import (
	"context"
	"strings"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// checkOrders replays each order's events through the allowed transitions, and compares
// the result with its award. So nothing is paid twice, or redeemed twice without an undo.
func (a *auditor) checkOrders(ctx context.Context) error {
	type step struct {
		tables.Event
		IsAward bool          `db:"is_award"`
		Payout  config.Payout `db:"payout"`
	}
	var last tables.Event
	var cancelled bool
	return each(ctx, a.tx, `
		SELECT award, 0 AS is_award, seq, type, status, attempt, '' AS payout FROM events
		UNION ALL SELECT id, 1, 0, '', status, attempt, payout FROM awards ORDER BY award, is_award, seq`,
		func(s step) {
			if s.Award != last.Award {
				last, cancelled = tables.Event{Award: s.Award}, false
			}
			switch {
			case s.IsAward && (s.Status != last.Status || s.Attempt != last.Attempt):
				a.fault("order", "award %s is %s at attempt %d, but its events leave it %q at attempt %d", s.Award, s.Status, s.Attempt, last.Status, last.Attempt)
			case s.IsAward && cancelled && s.Status == tables.Paid && s.Payout != config.PayoutWeChat:
				a.fault("order", "award %s was paid after its cancellation, which only WeChat Pay can report", s.Award)
			case s.IsAward && s.Payout == config.PayoutNone && (s.Status == tables.Paying || s.Status == tables.Paid):
				a.fault("order", "award %s is %s, but is a test's cash, which is never paid", s.Award, s.Status)
			case !s.IsAward && !follows(last, s.Event):
				a.fault("order", "event %d of award %s, of type %s, cannot follow event %d, which left the award %q", s.Seq, s.Award, s.Type, last.Seq, last.Status)
			}
			last, cancelled = s.Event, cancelled || s.Status == tables.Cancelled
		})
}

// checkStores sees that no coupon was redeemed at a store outside its set. Who
// belongs to a set changes with each import, so only the set's id is checked.
func (a *auditor) checkStores(ctx context.Context) error {
	type redemption struct {
		Award    string `db:"award"`
		Store    string `db:"store"`
		RedeemAt string `db:"redeem_at"`
	}
	return each(ctx, a.tx, "SELECT award, store, redeem_at FROM awards JOIN events ON award = id WHERE redeem_at <> '' AND store <> '' AND type = ?",
		func(r redemption) {
			if !strings.HasPrefix(r.Store, r.RedeemAt+"/") {
				a.fault("order", "coupon %s was redeemed at %q, but is only for the stores of the set %q", r.Award, r.Store, r.RedeemAt)
			}
		}, tables.AwardRedeemed)
}

func follows(last, next tables.Event) bool {
	to, ok := orders.Allowed(last.Status, next.Type)
	if last.Seq == 0 {
		to, ok = tables.Won, next.Type == tables.AwardWon
	}
	return ok && to == next.Status && next.Seq == last.Seq+1
}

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

	Flag           tables.BillFlag `db:"flag"`
	CancelActor    string          `db:"cancel_actor"`
	AcknowledgedBy string          `db:"acknowledged_by"`
	// LateBills counts the order's bills that were paid late, and Payments all that have succeeded without the flag paid_twice.
	LateBills int64 `db:"late_bills"`
	Payments  int64 `db:"payments"`
}

// checkBills allows only an order's present attempt to be open or to have
// succeeded. The exceptions are the bills that WeChat has paid after they were
// closed, and each of those must carry its flag.
func (a *auditor) checkBills(ctx context.Context) error {
	err := each(ctx, a.tx, `
		SELECT b.award, COALESCE(a.payout, '') AS payout, COALESCE(a.status, '') AS status, COALESCE(a.attempt, 0) AS attempt,
			b.attempt AS bill_attempt, b.number, b.state, b.due_at, b.flag, b.cancel_actor, b.acknowledged_by,
			(SELECT COUNT(*) FROM bills s WHERE s.award = b.award AND +s.flag = 'paid_late') AS late_bills,
			(SELECT COUNT(*) FROM bills s WHERE s.award = b.award AND s.state = 'SUCCESS' AND +s.flag <> 'paid_twice') AS payments
		FROM bills b LEFT JOIN awards a ON a.id = b.award`, a.checkBill)
	if err != nil {
		return err
	}
	return each(ctx, a.tx, `
		SELECT a.id AS award, a.status FROM awards a LEFT JOIN bills b ON b.award = a.id AND b.attempt = a.attempt
		WHERE a.payout = ? AND a.status IN (?, ?) AND b.award IS NULL
			AND a.id NOT IN (SELECT award FROM bills WHERE flag = 'paid_late')`,
		func(r billRow) { a.fault("bill", "award %s is %s through WeChat without a bill", r.Award, r.Status) },
		config.PayoutWeChat, tables.Paying, tables.Paid)
}

func (a *auditor) checkBill(r billRow) {
	present, open, succeeded := r.BillAttempt == r.Attempt, r.State.Open(), r.State == tables.BillSucceeded
	flaggedPaid := r.Flag == tables.PaidLate || r.Flag == tables.PaidTwice
	switch {
	case r.Payout != config.PayoutWeChat || r.BillAttempt > r.Attempt:
		a.fault("bill", "bill %s belongs to no attempt of an award that WeChat pays", r.Number)
	case r.Number != tables.BillNumber(r.Award, r.BillAttempt):
		a.fault("bill", "bill %s is not numbered after attempt %d of award %s", r.Number, r.BillAttempt, r.Award)
	case flaggedPaid && (!succeeded || r.Status != tables.Paid || r.Payments == 0):
		a.fault("bill", "bill %s is flagged %s, but it is %s and its award is %s by %d bills", r.Number, r.Flag, r.State, r.Status, r.Payments)
	case !present && (open || succeeded && !flaggedPaid):
		a.fault("bill", "bill %s is %s, yet its award went on to attempt %d", r.Number, r.State, r.Attempt)
	case present && r.Payments > 1:
		a.fault("bill", "%d bills have paid award %s, and are not flagged paid_twice", r.Payments, r.Award)
	case present && r.LateBills == 0 && (open != (r.Status == tables.Paying) || succeeded != (r.Status == tables.Paid) || r.Status == tables.Won):
		a.fault("bill", "bill %s is %s, but its award is %s", r.Number, r.State, r.Status)
	case open && r.LateBills > 0 && r.CancelActor == "":
		a.fault("bill", "bill %s is open and not being cancelled, though an earlier one has paid its award", r.Number)
	case open && r.DueAt == 0:
		a.fault("bill", "bill %s is open, but never due to be queried", r.Number)
	case r.Flag == tables.PaidTwice && r.AcknowledgedBy == "":
		a.fault("paid_twice", "bill %s has paid its award a second time; recover the money or write it off, then run: redrain orders acknowledge %s", r.Number, r.Award)
	}
}
