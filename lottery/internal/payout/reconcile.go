package payout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
	"github.com/redrain/redrain/lottery/internal/wechat"
)

const (
	// maxGaps bounds the queries for one award. Each gap took an operator's retry.
	maxGaps = 20
	// weChatMemory stays a day short of the 30 for which WeChat answers queries.
	weChatMemory = 29 * 24 * time.Hour
)

// never is the due time of a reconciliation that only a person can do.
const never rules.Millis = math.MaxInt64

var (
	errInDoubt     = errors.New("WeChat Pay has yet to be asked about the award")
	errNeedsPerson = rules.Refuse(rules.NotCollectable, "the operator has yet to check whether the award was paid; it will not expire meanwhile")
)

var errForgotten = errors.New("a bill of it may be older than the 30 days for which WeChat Pay answers queries")

// RequireReconciliation marks every award that could have had another bill since the
// database was copied, and returns how many are in doubt.
func RequireReconciliation(ctx context.Context, tx *sqldb.Tx, copiedAt, now rules.Millis) (count int64, err error) {
	// Those of an earlier restore keep their earlier start.
	if _, err := tx.ExecContext(ctx, "UPDATE doubts SET lost_until = ?, due_at = 0, problem = ''", now); err != nil {
		return 0, err
	}
	_, err = tx.ExecContext(ctx, `
		INSERT INTO doubts (award, lost_from, lost_until, due_at, problem)
		SELECT id, ?, ?, 0, '' FROM awards LEFT JOIN doubts AS known ON known.award = id
		WHERE kind = ? AND status IN (?, ?, ?, ?) AND payout = ? AND openid <> '' AND known.award IS NULL`,
		copiedAt, now, config.Cash, tables.Won, tables.Paying, tables.Failed, tables.Expired, config.PayoutWeChat)
	if err != nil {
		return 0, err
	}
	return countInDoubt(ctx, tx)
}

func countInDoubt(ctx context.Context, q sqlx.QueryerContext) (int64, error) {
	return tables.Get[int64](ctx, q, "SELECT COUNT(*) FROM doubts")
}

// reconcileByHand leaves to a person an old bill that WeChat does not know. A reconciliation
// from a restore stays as it is, since its search may yet find a later bill.
func (o *order) reconcileByHand(ctx context.Context, tx *sqldb.Tx) error {
	if inDoubt, err := tables.InDoubt(ctx, tx, o.award.ID); err != nil || inDoubt {
		return err
	}
	return tables.Reconciliations.Insert(ctx, tx, tables.Reconciliation{
		Award: o.award.ID, LostFrom: o.bill.CreatedAt, LostUntil: rules.MillisOf(o.now), DueAt: never, Problem: errForgotten.Error(),
	})
}

// workOnReconciliation postpones the due time first, which keeps other nodes away and is the back-off after a failure.
func (p *Payer) workOnReconciliation(ctx context.Context, award string) error {
	var taken bool
	err := p.editReconciliation(ctx, award, func(pending *tables.Reconciliation) {
		if taken = pending.DueAt <= p.nowMillis(); taken {
			pending.DueAt = rules.MillisOf(p.Now().Add(leaseTime))
		}
	})
	if err != nil || !taken {
		return err
	}
	err = p.reconcile(ctx, award, workTimeout)
	if failing := p.reconciliationsFail.Swap(err != nil); err != nil && !failing && ctx.Err() == nil {
		p.Logger.Warn("a restored order stays in doubt; `redrain orders list --in-doubt` finds all that do", "award", award, "error", err)
	}
	return nil
}

// reconcile asks WeChat for an award's lost bills, and takes them into the ledger.
// It only queries, so it also runs during a hold, and twice at once does no harm.
func (p *Payer) reconcile(ctx context.Context, award string, timeout time.Duration) error {
	asking, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var pending []tables.Reconciliation
	var known []tables.Bill
	o, err := p.edit(asking, award, func(tx *sqldb.Tx, _ *order) (err error) {
		if known, err = orders.Bills(asking, tx, award); err != nil {
			return err
		}
		pending, err = tables.Reconciliations.Find(asking, tx, tables.Reconciliation{Award: award})
		return err
	})
	switch {
	case err != nil || len(pending) == 0:
		return err
	case pending[0].DueAt == never:
		return errNeedsPerson
	}
	lost, err := p.search(asking, o.award, known, pending[0])
	if err == nil {
		err = p.DB.Write(asking, func(tx *sqldb.Tx) error { return p.adoptAll(asking, tx, award, lost) })
	}
	if err != nil {
		return p.noteFailure(ctx, award, err)
	}
	return nil
}

// noteFailure leaves the cause where an operator finds it, and returns what to tell a player.
func (p *Payer) noteFailure(ctx context.Context, award string, cause error) error {
	ctx, cancel := context.WithTimeout(ctx, recordTimeout)
	defer cancel()
	hopeless := errors.Is(cause, errForgotten)
	err := p.editReconciliation(ctx, award, func(pending *tables.Reconciliation) {
		if pending.Problem = fmt.Sprintf("%.500s", cause); hopeless {
			pending.DueAt = never
		}
	})
	if err == nil && hopeless {
		return errNeedsPerson
	}
	return errors.Join(cause, err)
}

// editReconciliation changes an award's reconciliation under its lock, if it has one.
func (p *Payer) editReconciliation(ctx context.Context, award string, edit func(*tables.Reconciliation)) error {
	return p.DB.Write(ctx, func(tx *sqldb.Tx) error {
		_, err := tables.Rewrite(ctx, tx, tables.Reconciliations, []tables.Reconciliation{{Award: award}}, edit)
		return err
	})
}

// lostBill is WeChat's report on one attempt.
type lostBill struct {
	attempt int64
	report  wechat.Report
}

// search returns what WeChat knows and the ledger has lost, in the order in which to adopt it.
func (p *Payer) search(ctx context.Context, award *tables.Award, known []tables.Bill, pending tables.Reconciliation) ([]lostBill, error) {
	if award.Status == tables.Paid || award.Status == tables.Cancelled {
		return nil, nil
	}
	newer, err := p.searchNewer(ctx, award, pending)
	if err != nil {
		return nil, err
	}
	late, err := p.searchPaidLate(ctx, award, known)
	return append(newer, late...), err
}

// searchNewer queries attempt after attempt, until a bill is open or paid, or more
// are missing than can be gaps. That proves nothing if WeChat may have forgotten one.
func (p *Payer) searchNewer(ctx context.Context, award *tables.Award, pending tables.Reconciliation) (lost []lostBill, err error) {
	for attempt, gapsLeft := firstUnknownAttempt(award), gaps(award, pending); gapsLeft >= 0; attempt++ {
		report, found, err := p.ask(ctx, award, attempt)
		if err != nil {
			return nil, err
		}
		if !found {
			gapsLeft--
			continue
		}
		if lost = append(lost, lostBill{attempt, report}); report.State.Open() || report.State == tables.BillSucceeded {
			return lost, nil
		}
	}
	if forgettable(pending.LostFrom, p.Now()) {
		return nil, errForgotten
	}
	return lost, nil
}

// searchPaidLate asks again about the bills that the ledger has closed as unpaid.
func (p *Payer) searchPaidLate(ctx context.Context, award *tables.Award, known []tables.Bill) (late []lostBill, err error) {
	for _, bill := range known {
		if !closedUnpaid(bill) || forgettable(bill.CreatedAt, p.Now()) {
			continue
		}
		report, _, err := p.ask(ctx, award, bill.Attempt)
		if err != nil {
			return nil, err
		}
		if report.State == tables.BillSucceeded {
			late = append(late, lostBill{bill.Attempt, report})
		}
	}
	return late, nil
}

// ask queries one attempt. Only WeChat's signed reply shows that it has no bill.
func (p *Payer) ask(ctx context.Context, award *tables.Award, attempt int64) (report wechat.Report, found bool, err error) {
	report, err = p.Client.Query(ctx, tables.BillNumber(award.ID, attempt))
	if failure, ok := errors.AsType[*wechat.Failure](err); ok && failure.Kind == wechat.NotFound && failure.Signed {
		return report, false, nil
	}
	if err != nil {
		return report, false, err
	}
	return report, true, p.Client.Match(report, award)
}

// forgettable reports whether WeChat may deny a bill of that time, though it has paid it.
func forgettable(made rules.Millis, now time.Time) bool {
	return made < rules.MillisOf(now.Add(-weChatMemory))
}

// gaps returns how many attempts can have ended without a bill in the lost
// interval. Only expiry ends one so, and each retry gives the winner their whole time again.
func gaps(award *tables.Award, pending tables.Reconciliation) int64 {
	n := max(0, int64(pending.LostUntil-pending.LostFrom)) / max(1, award.CollectWithinMillis)
	if award.ExpiresAt <= pending.LostUntil {
		n++
	}
	return min(n, maxGaps)
}

// firstUnknownAttempt returns the first that may have been paid in the lost interval.
func firstUnknownAttempt(award *tables.Award) int64 {
	if award.Status == tables.Failed || award.Status == tables.Expired {
		return award.Attempt + 1
	}
	return award.Attempt
}

// adoptAll takes an order through what it did in the lost interval, and ends its reconciliation.
func (p *Payer) adoptAll(ctx context.Context, tx *sqldb.Tx, award string, lost []lostBill) error {
	if _, err := orders.Lock(ctx, tx, award); err != nil {
		return err
	}
	if inDoubt, err := tables.InDoubt(ctx, tx, award); err != nil || !inDoubt {
		return err // another node was quicker, and what it learned may be newer
	}
	for _, bill := range lost {
		if err := p.adopt(ctx, tx, award, bill); err != nil {
			return err
		}
	}
	return tables.Reconciliations.Delete(ctx, tx, tables.Reconciliation{Award: award})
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
	bill, found, err := tables.First(tables.Bills.Find(ctx, tx, tables.Bill{Award: award.ID, Attempt: award.Attempt}))
	if !found {
		return bill, cmp.Or[error](err, rules.Refuse(rules.WrongState, "award %s is paying without a bill; run `redrain verify`", award.ID))
	}
	return bill, nil
}

// void ends a bill of which WeChat will never tell, and opens the next attempt.
func void(ctx context.Context, tx *sqldb.Tx, award *tables.Award, bill tables.Bill, change orders.Change) error {
	bill.State = tables.BillVoid
	if err := tables.Bills.Upsert(ctx, tx, withoutWork(bill)); err != nil {
		return err
	}
	return orders.Move(ctx, tx, tables.AwardReopened, change, award)
}
