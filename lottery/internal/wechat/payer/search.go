package payer

import (
	"context"
	"errors"
	"time"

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

var errForgotten = errors.New("a bill of it may be older than the 30 days for which WeChat Pay answers queries")

// forgettable reports whether WeChat may deny a bill of that time, though it has paid it.
func forgettable(made rules.Millis, now time.Time) bool {
	return made < rules.MillisOf(now.Add(-weChatMemory))
}

// gaps returns how many attempts can have ended without a bill in the lost
// interval. Only expiry ends one so, and each retry gives the winner their whole time again.
func gaps(award *tables.Award, doubt tables.Doubt) int64 {
	n := max(0, int64(doubt.LostUntil-doubt.LostFrom)) / max(1, award.CollectWithinMillis)
	if award.ExpiresAt <= doubt.LostUntil {
		n++
	}
	return min(n, maxGaps)
}

// lostBill is WeChat's word on one attempt.
type lostBill struct {
	attempt int64
	report  wechat.Report
}

// firstUnknownAttempt returns the first that may have been paid in the lost interval.
func firstUnknownAttempt(award *tables.Award) int64 {
	if award.Status == tables.Failed || award.Status == tables.Expired {
		return award.Attempt + 1
	}
	return award.Attempt
}

// search returns what WeChat knows and the ledger has lost, in the order in which to adopt it.
func (p *Payer) search(ctx context.Context, award *tables.Award, known []tables.Bill, doubt tables.Doubt) ([]lostBill, error) {
	if award.Status == tables.Paid || award.Status == tables.Cancelled {
		return nil, nil
	}
	newer, err := p.searchNewer(ctx, award, doubt)
	if err != nil {
		return nil, err
	}
	late, err := p.searchPaidLate(ctx, award, known)
	return append(newer, late...), err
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

// ask queries one attempt. Only WeChat's signed word shows that it has no bill.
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

// searchNewer queries attempt after attempt, until a bill is open or paid, or more
// are missing than can be gaps. That proves nothing if WeChat may have forgotten one.
func (p *Payer) searchNewer(ctx context.Context, award *tables.Award, doubt tables.Doubt) (lost []lostBill, err error) {
	for attempt, gapsLeft := firstUnknownAttempt(award), gaps(award, doubt); gapsLeft >= 0; attempt++ {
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
	if forgettable(doubt.LostFrom, p.Now()) {
		return nil, errForgotten
	}
	return lost, nil
}
