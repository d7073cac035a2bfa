package payer

import (
	"context"
	"errors"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
	"github.com/redrain/redrain/lottery/internal/wechat"
)

// maxGaps bounds the queries for one award. Each gap took an operator's retry.
const maxGaps = 20

var errInDoubt = errors.New("WeChat Pay has yet to be asked about the award")

// RaiseDoubts marks every award that could have had another bill since the
// database's last win, and returns how many are in doubt.
func RaiseDoubts(ctx context.Context, tx *sqldb.Tx, now rules.Millis) (count int64, err error) {
	// Those of an earlier restore keep their earlier start.
	if _, err := tx.ExecContext(ctx, "UPDATE doubts SET lost_until = ?, due_at = 0", now); err != nil {
		return 0, err
	}
	_, err = tx.ExecContext(ctx, `
		INSERT INTO doubts (award, lost_from, lost_until, due_at)
		SELECT id, (SELECT won_at FROM awards ORDER BY id DESC LIMIT 1), ?, 0 FROM awards LEFT JOIN doubts AS known ON known.award = id
		WHERE kind = 'cash' AND status IN ('won', 'paying', 'failed', 'expired') AND payout = 'wechat' AND openid <> '' AND known.award IS NULL`, now)
	if err == nil {
		err = tx.GetContext(ctx, &count, "SELECT COUNT(*) FROM doubts")
	}
	return count, err
}

// workOnDoubt puts a doubt off first, which keeps other nodes away and is the back-off after a failure.
func (p *Payer) workOnDoubt(ctx context.Context, award string) error {
	var taken bool
	err := p.DB.Write(ctx, func(tx *sqldb.Tx) error {
		now := p.Now()
		found, err := tables.Doubts.Lock(ctx, tx, tables.Doubt{Award: award})
		if taken = len(found) > 0 && found[0].DueAt <= rules.MillisOf(now); !taken {
			return err
		}
		found[0].DueAt = rules.MillisOf(now.Add(leaseTime))
		return tables.Doubts.Upsert(ctx, tx, found...)
	})
	if err != nil || !taken {
		return err
	}
	err = p.resolve(ctx, award, turnTimeout)
	if failing := p.doubtsFail.Swap(err != nil); err != nil && !failing && ctx.Err() == nil {
		p.Logger.Warn("cannot check a restored order with WeChat Pay; trying again", "award", award, "error", err)
	}
	return nil
}

// resolve asks WeChat for an award's lost bills, and takes them into the ledger.
// It only queries, so it also runs during a hold, and twice at once does no harm.
func (p *Payer) resolve(ctx context.Context, award string, timeout time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var doubts []tables.Doubt
	o, err := p.edit(ctx, award, func(tx *sqldb.Tx, _ *order) (err error) {
		doubts, err = tables.Doubts.Find(ctx, tx, tables.Doubt{Award: award})
		return err
	})
	if err != nil || len(doubts) == 0 {
		return err
	}
	lost, err := p.search(ctx, o.award, gaps(o.award, doubts[0]))
	if err != nil {
		return err
	}
	return p.DB.Write(ctx, func(tx *sqldb.Tx) error { return p.adoptAll(ctx, tx, award, lost) })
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

// search queries attempt after attempt, until a bill is open or paid, or more are missing than can be gaps.
func (p *Payer) search(ctx context.Context, award *tables.Award, gaps int64) (lost []lostBill, err error) {
	attempt := award.Attempt
	switch award.Status {
	case tables.Paid, tables.Cancelled:
		return nil, nil
	case tables.Failed, tables.Expired:
		attempt++
	}
	for ; gaps >= 0; attempt++ {
		report, err := p.Client.Query(ctx, tables.BillNumber(award.ID, attempt))
		if failure, ok := errors.AsType[*wechat.Failure](err); ok && failure.Kind == wechat.NotFound && failure.Signed {
			gaps--
			continue
		}
		if err == nil {
			err = p.Client.Match(report, award)
		}
		if err != nil {
			return nil, err
		}
		if lost = append(lost, lostBill{attempt, report}); report.State.Open() || report.State == tables.BillSucceeded {
			break
		}
	}
	return lost, nil
}
