// Package payout takes orders through WeChat Pay, and pays none twice. A bill's
// number and body are committed before they are first sent. One node at a time
// works on a bill, under a lease. An order gets a new number only after WeChat
// has said that the last one failed or was cancelled. docs/finance/wechat-pay.md has the rules.
package payout

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
	"github.com/redrain/redrain/lottery/internal/wechat"
)

const (
	pollEvery   = time.Second
	billsAtOnce = 200
	maxWorkers  = 16
	// callbackSearchTimeout leaves time to answer within WeChat's five seconds.
	callbackSearchTimeout = 2 * time.Second
)

// Payer works on the bills of one merchant. Any number may share a database.
type Payer struct {
	DB     *sqldb.DB
	Client *wechat.Client
	Now    func() time.Time
	Logger *slog.Logger

	// reconciliationsFail keeps an outage from logging once for each award in doubt.
	reconciliationsFail atomic.Bool
}

// Run records the merchant's limits, and polls until ctx ends.
func (p *Payer) Run(ctx context.Context) {
	ticker := time.NewTicker(pollEvery)
	defer ticker.Stop()
	for failing, recorded := false, false; ; {
		var err error
		if !recorded {
			err = p.recordLimits(ctx)
			recorded = err == nil
		}
		err = errors.Join(err, p.Poll(ctx))
		if err != nil && !failing && ctx.Err() == nil {
			p.Logger.Error("WeChat bills cannot be worked on", "error", err)
		}
		failing = err != nil
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

// recordLimits lets every process warn by the settings, also one that was not given them.
func (p *Payer) recordLimits(ctx context.Context) error {
	limit := tables.WeChatLimit{ID: 1, TransferFen: p.Client.MaxTransferFen, DailyFen: p.Client.DailyQuotaFen, UserDailyFen: p.Client.UserDailyQuotaFen}
	return p.DB.Write(ctx, func(tx *sqldb.Tx) error { return tables.WeChatLimits.Upsert(ctx, tx, limit) })
}

// Poll works on the bills, and then the reconciliations, that have been due longest.
// Its error is the ledger's; what goes wrong at WeChat is written on the bill.
func (p *Payer) Poll(ctx context.Context) error {
	return errors.Join(
		p.workOnDue(ctx, "SELECT award FROM bills WHERE due_at BETWEEN 1 AND ? ORDER BY due_at LIMIT ?", p.work),
		p.workOnDue(ctx, "SELECT award FROM doubts WHERE due_at <= ? ORDER BY due_at LIMIT ?", p.workOnReconciliation))
}

func (p *Payer) workOnDue(ctx context.Context, query string, work func(ctx context.Context, award string) error) error {
	var due []string
	if err := p.DB.SelectContext(ctx, &due, query, p.nowMillis(), billsAtOnce); err != nil {
		return err
	}
	var workers errgroup.Group
	workers.SetLimit(min(maxWorkers, p.Client.RequestsPerSecond))
	for _, award := range due {
		workers.Go(func() error { return work(ctx, award) })
	}
	return workers.Wait()
}

func (p *Payer) work(ctx context.Context, award string) error {
	var leased bool
	o, err := p.edit(ctx, award, func(_ *sqldb.Tx, o *order) error {
		leased = o.bill.DueAt <= rules.MillisOf(o.now) && o.takeLease()
		return nil
	})
	if err != nil || !leased {
		return err
	}
	return p.underLease(ctx, o, (*lease).follow)
}

// Callback records what WeChat reports of its own accord. It needs no lease,
// since it takes only final states, which no lease holder overwrites.
func (p *Payer) Callback(ctx context.Context, header http.Header, body []byte) error {
	report, err := p.Client.OpenCallback(header, body)
	if errors.Is(err, wechat.ErrOtherEvent) {
		return nil
	}
	if err != nil {
		return rules.Refuse(rules.Invalid, "the callback is refused: %v", err)
	}
	award, attempt, ok := tables.SplitBillNumber(report.Number)
	if !ok {
		return rules.Refuse(rules.NotFound, "there is no bill %.40q", report.Number)
	}
	take := func(evenInDoubt bool) error {
		_, err := p.editAttempt(ctx, award, attempt, func(tx *sqldb.Tx, o *order) error {
			return p.takeCallback(ctx, tx, o, report, evenInDoubt)
		})
		return err
	}
	if err := take(false); !errors.Is(err, errInDoubt) {
		return err
	}
	// Nobody searches for the lost bills of a paid order, so that comes first. If it fails, the payment still counts.
	if err := p.reconcile(ctx, award, callbackSearchTimeout); err != nil {
		p.Logger.Warn("an order that was paid late may have other bills that a restore has lost; look it up on the merchant platform", "award", award, "error", err)
	}
	return take(true)
}

func (p *Payer) takeCallback(ctx context.Context, tx *sqldb.Tx, o *order, report wechat.Report, evenInDoubt bool) error {
	if o.bill.Number != report.Number {
		return rules.Refuse(rules.NotFound, "there is no bill %.40q", report.Number)
	}
	if err := p.Client.Match(report, o.award); err != nil {
		p.Logger.Error("a WeChat callback does not match its order", "bill", report.Number)
		return rules.Refuse(rules.Invalid, "the callback is refused: %v", err)
	}
	if o.paidLateBy(report) && !evenInDoubt {
		if inDoubt, err := tables.InDoubt(ctx, tx, o.award.ID); err != nil || inDoubt {
			return cmp.Or(err, errInDoubt)
		}
	}
	if !report.State.Open() {
		p.record(o, report)
	}
	return nil
}

func (p *Payer) nowMillis() rules.Millis { return rules.MillisOf(p.Now()) }
