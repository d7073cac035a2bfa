package payer

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
	"github.com/redrain/redrain/lottery/internal/wechat"
)

const (
	shortestWait = 2 * time.Second
	longestWait  = 10 * time.Minute
	maxDoublings = 8
)

// finish applies the retry table to how a turn ended, and gives up the lease.
func (t *turn) finish(ctx context.Context, failure error) error {
	if !t.open() || errors.Is(failure, errLeaseLost) {
		return nil
	}
	var emptied, parked bool
	ctx = context.WithoutCancel(ctx)
	err := t.update(ctx, func(tx *sqldb.Tx, o *order) (err error) {
		parked = o.note(failure)
		if o.bill.DueAt == t.until { // else an operator has asked for a turn at once
			o.bill.DueAt = o.nextTurn()
		}
		o.bill.LeasedUntil, o.bill.CheckedAt = 0, rules.MillisOf(o.now)
		if wechat.KindOf(failure) == wechat.NotEnough {
			emptied, err = orders.SetHold(ctx, tx, "", true, orders.Change{Actor: actor, Detail: "the WeChat Pay account is empty", At: o.now})
		}
		return err
	})
	switch {
	case err != nil:
	case emptied:
		t.Logger.Error("the WeChat Pay account is empty, so all payouts are held; top it up, then run: redrain payouts release", "bill", t.bill.Number)
	case parked:
		t.Logger.Error("a WeChat bill is parked; mend the cause, then retry or cancel its order", "award", t.bill.Award, "error", failure)
	case t.bill.Failures == 1:
		t.Logger.Warn("a request to WeChat Pay failed and will be followed up", "bill", t.bill.Number, "error", failure)
	}
	return err
}

// note writes a turn's failure on the bill, and reports whether that has parked it.
func (o *order) note(failure error) (parked bool) {
	b := &o.bill
	if failure == nil {
		b.Failures = 0
		return false
	}
	b.Failures, b.LastError = b.Failures+1, fmt.Sprintf("%.500s", failure)
	_, mismatch := errors.AsType[*wechat.Mismatch](failure)
	if parked = b.Parked == "" && (mismatch || wechat.KindOf(failure) == wechat.Rejected); parked {
		b.Parked = b.LastError
	}
	return parked
}

// nextTurn backs off after failures. Otherwise it asks less often as a bill
// ages, since most winners confirm at once, but never sleeps past the award's time.
func (o *order) nextTurn() rules.Millis {
	b := o.bill
	wait := min(max(o.now.Sub(b.CreatedAt.Time())/4, shortestWait), longestWait)
	switch {
	case b.Failures > 0:
		wait = shortestWait << min(b.Failures-1, maxDoublings)
		wait += rand.N(wait / 8)
	case b.State == tables.BillCancelling || b.State == tables.BillTransferring || b.State == tables.BillUnknown && b.Parked == "":
		wait = min(wait, time.Minute)
	}
	next := rules.MillisOf(o.now.Add(wait))
	if o.award.ExpiresAt > rules.MillisOf(o.now) {
		return min(next, o.award.ExpiresAt)
	}
	return next
}
