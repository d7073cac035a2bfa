package payout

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
	// stalledAfter is far longer than the seconds that WeChat takes over a bill that it can fund.
	stalledAfter = 10 * time.Minute
	// stalledFailures in a row are more than a passing fault.
	stalledFailures = 5
	// timeToConfirm is how long WeChat keeps a bill open for its winner.
	timeToConfirm = 24 * time.Hour
)

// finish records how the work ended, schedules the next check, and gives up the lease.
func (l *lease) finish(ctx context.Context, failure error) error {
	if !l.open() || errors.Is(failure, errLeaseLost) {
		return nil
	}
	var parked bool
	ctx, flagBefore := context.WithoutCancel(ctx), l.bill.Flag
	err := l.update(ctx, func(tx *sqldb.Tx, o *order) error {
		parked = o.note(failure)
		if err := o.flag(ctx, tx, failure); err != nil {
			return err
		}
		if o.bill.DueAt == l.until { // else an operator has asked for a check at once
			o.bill.DueAt = o.nextCheck()
		}
		o.bill.LeasedUntil, o.bill.CheckedAt = 0, rules.MillisOf(o.now)
		return nil
	})
	if err != nil {
		return err
	}
	if held, err := l.holdIfMerchantFails(ctx, failure); err != nil || held {
		return err
	}
	switch b := l.bill; {
	case parked:
		l.Logger.Error("a WeChat bill is parked; mend the cause, then retry or cancel its order", "award", b.Award, "error", failure)
	case b.Flag == tables.Stalled && flagBefore != b.Flag:
		l.Logger.Warn("a WeChat bill has not moved for ten minutes; mend the error or, without one, check the balance of the operating account",
			"bill", b.Number, "error", failure)
	case b.Flag == tables.OverQuota && wechat.KindOf(failure) == wechat.OverQuota:
		l.Logger.Warn("a daily quota at WeChat Pay is used up, so a bill waits for the next day", "bill", b.Number, "until", l.quotaEnd(), "error", failure)
	case b.Failures == 1:
		l.Logger.Warn("a request to WeChat Pay failed and will be followed up", "bill", b.Number, "error", failure)
	}
	return nil
}

// note writes a failure on the bill, and reports whether that has parked it.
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

// flag says why an open bill makes no progress, if that is known.
func (o *order) flag(ctx context.Context, tx *sqldb.Tx, failure error) error {
	switch b := &o.bill; {
	case b.State == tables.BillUnknown && wechat.KindOf(failure) == wechat.OverQuota:
		if b.Flag = tables.OverQuota; !o.unwanted() {
			// The winner came in time, and must not lose the prize to the merchant's quota.
			return orders.Extend(ctx, tx, o.award, o.quotaEnd().Add(timeToConfirm))
		}
	case (b.State == tables.BillAccepted || b.State == tables.BillProcessing) && o.now.Sub(b.SentAt.Time()) >= stalledAfter:
		b.Flag = tables.Stalled
	case b.State == tables.BillUnknown && wechat.KindOf(failure) == wechat.Unknown && b.Failures >= stalledFailures && o.now.Sub(b.CreatedAt.Time()) >= stalledAfter:
		b.Flag = tables.Stalled // no reply can be had or trusted, as with an outdated platform certificate
	case !o.waitsForQuota():
		b.Flag = ""
	}
	return nil
}

func (o *order) quotaEnd() time.Time { return wechat.QuotaRenewal(o.bill.SentAt.Time()) }

func (o *order) waitsForQuota() bool {
	return o.bill.Flag == tables.OverQuota && o.bill.State == tables.BillUnknown && o.now.Before(o.quotaEnd())
}

// nextCheck backs off after failures. Otherwise it asks less often as a bill
// ages, since most winners confirm at once, but never sleeps past the award's time.
func (o *order) nextCheck() rules.Millis {
	b := o.bill
	wait := min(max(o.now.Sub(b.CreatedAt.Time())/4, shortestWait), longestWait)
	switch {
	case o.waitsForQuota() && b.CancelActor == "":
		wait = o.quotaEnd().Sub(o.now)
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
