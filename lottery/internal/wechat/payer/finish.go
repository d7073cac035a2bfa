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
	// stalledAfter is far longer than the seconds that WeChat takes over a bill that it can fund.
	stalledAfter = 10 * time.Minute
	// stalledFailures in a row are more than a hiccup.
	stalledFailures = 5
	// timeToConfirm is how long WeChat keeps a bill open for its winner.
	timeToConfirm = 24 * time.Hour
)

// finish applies the retry table to how a turn ended, and gives up the lease.
func (t *turn) finish(ctx context.Context, failure error) error {
	if !t.open() || errors.Is(failure, errLeaseLost) {
		return nil
	}
	var parked bool
	ctx, flagBefore := context.WithoutCancel(ctx), t.bill.Flag
	err := t.update(ctx, func(tx *sqldb.Tx, o *order) error {
		parked = o.note(failure)
		if err := o.flag(ctx, tx, failure); err != nil {
			return err
		}
		if o.bill.DueAt == t.until { // else an operator has asked for a turn at once
			o.bill.DueAt = o.nextTurn()
		}
		o.bill.LeasedUntil, o.bill.CheckedAt = 0, rules.MillisOf(o.now)
		return nil
	})
	if err != nil {
		return err
	}
	if stopped, err := t.stopIfMerchantFails(ctx, failure); err != nil || stopped {
		return err
	}
	switch b := t.bill; {
	case parked:
		t.Logger.Error("a WeChat bill is parked; mend the cause, then retry or cancel its order", "award", b.Award, "error", failure)
	case b.Flag == tables.Stalled && flagBefore != b.Flag:
		t.Logger.Warn("a WeChat bill has not moved for ten minutes; mend the error or, without one, check the balance of the operating account",
			"bill", b.Number, "error", failure)
	case b.Flag == tables.OverQuota && wechat.KindOf(failure) == wechat.OverQuota:
		t.Logger.Warn("a daily quota at WeChat Pay is used up, so a bill waits for the next day", "bill", b.Number, "until", t.quotaEnd(), "error", failure)
	case b.Failures == 1:
		t.Logger.Warn("a request to WeChat Pay failed and will be followed up", "bill", b.Number, "error", failure)
	}
	return nil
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

// flag says why an open bill is not getting on, if that is known.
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

// nextTurn backs off after failures. Otherwise it asks less often as a bill
// ages, since most winners confirm at once, but never sleeps past the award's time.
func (o *order) nextTurn() rules.Millis {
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
