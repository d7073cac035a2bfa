package payer

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// never is when a doubt is due that only a person can end.
const never rules.Millis = math.MaxInt64

var (
	errInDoubt     = errors.New("WeChat Pay has yet to be asked about the award")
	errNeedsPerson = rules.Refuse(rules.NotCollectable, "the operator has yet to check whether the award was paid; it will not expire meanwhile")
)

// RaiseDoubts marks every award that could have had another bill since the
// database was copied, and returns how many are in doubt.
func RaiseDoubts(ctx context.Context, tx *sqldb.Tx, copiedAt, now rules.Millis) (count int64, err error) {
	// Those of an earlier restore keep their earlier start.
	if _, err := tx.ExecContext(ctx, "UPDATE doubts SET lost_until = ?, due_at = 0, problem = ''", now); err != nil {
		return 0, err
	}
	_, err = tx.ExecContext(ctx, `
		INSERT INTO doubts (award, lost_from, lost_until, due_at, problem)
		SELECT id, ?, ?, 0, '' FROM awards LEFT JOIN doubts AS known ON known.award = id
		WHERE kind = 'cash' AND status IN ('won', 'paying', 'failed', 'expired') AND payout = 'wechat' AND openid <> '' AND known.award IS NULL`, copiedAt, now)
	if err == nil {
		err = tx.GetContext(ctx, &count, "SELECT COUNT(*) FROM doubts")
	}
	return count, err
}

// doubtForgottenBill leaves to a person an old bill that WeChat does not know. A doubt
// from a restore stays as it is, since its search may yet find a later bill.
func (o *order) doubtForgottenBill(ctx context.Context, tx *sqldb.Tx) error {
	if doubted, err := tables.InDoubt(ctx, tx, o.award.ID); err != nil || doubted {
		return err
	}
	return tables.Doubts.Insert(ctx, tx, tables.Doubt{
		Award: o.award.ID, LostFrom: o.bill.CreatedAt, LostUntil: rules.MillisOf(o.now), DueAt: never, Problem: errForgotten.Error(),
	})
}

// editDoubt changes an award's doubt under its lock, if it has one.
func (p *Payer) editDoubt(ctx context.Context, award string, change func(*tables.Doubt)) error {
	return p.DB.Write(ctx, func(tx *sqldb.Tx) error {
		found, err := tables.Doubts.Lock(ctx, tx, tables.Doubt{Award: award})
		if err != nil || len(found) == 0 {
			return err
		}
		change(&found[0])
		return tables.Doubts.Upsert(ctx, tx, found...)
	})
}

// workOnDoubt puts a doubt off first, which keeps other nodes away and is the back-off after a failure.
func (p *Payer) workOnDoubt(ctx context.Context, award string) error {
	var taken bool
	err := p.editDoubt(ctx, award, func(doubt *tables.Doubt) {
		if taken = doubt.DueAt <= p.nowMillis(); taken {
			doubt.DueAt = rules.MillisOf(p.Now().Add(leaseTime))
		}
	})
	if err != nil || !taken {
		return err
	}
	err = p.resolve(ctx, award, turnTimeout)
	if failing := p.doubtsFail.Swap(err != nil); err != nil && !failing && ctx.Err() == nil {
		p.Logger.Warn("a restored order stays in doubt; `redrain orders list --in-doubt` finds all that do", "award", award, "error", err)
	}
	return nil
}

// resolve asks WeChat for an award's lost bills, and takes them into the ledger.
// It only queries, so it also runs during a hold, and twice at once does no harm.
func (p *Payer) resolve(ctx context.Context, award string, timeout time.Duration) error {
	asking, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var doubts []tables.Doubt
	var known []tables.Bill
	o, err := p.edit(asking, award, func(tx *sqldb.Tx, _ *order) (err error) {
		if known, err = orders.Bills(asking, tx, award); err != nil {
			return err
		}
		doubts, err = tables.Doubts.Find(asking, tx, tables.Doubt{Award: award})
		return err
	})
	switch {
	case err != nil || len(doubts) == 0:
		return err
	case doubts[0].DueAt == never:
		return errNeedsPerson
	}
	lost, err := p.search(asking, o.award, known, doubts[0])
	if err == nil {
		err = p.DB.Write(asking, func(tx *sqldb.Tx) error { return p.adoptAll(asking, tx, award, lost) })
	}
	if err != nil {
		return p.keepDoubt(ctx, award, err)
	}
	return nil
}

// keepDoubt leaves the cause where an operator finds it, and returns what to tell a player.
func (p *Payer) keepDoubt(ctx context.Context, award string, cause error) error {
	ctx, cancel := context.WithTimeout(ctx, recordTimeout)
	defer cancel()
	hopeless := errors.Is(cause, errForgotten)
	err := p.editDoubt(ctx, award, func(doubt *tables.Doubt) {
		if doubt.Problem = fmt.Sprintf("%.500s", cause); hopeless {
			doubt.DueAt = never
		}
	})
	if err == nil && hopeless {
		return errNeedsPerson
	}
	return errors.Join(cause, err)
}
