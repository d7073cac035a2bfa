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

const (
	// A turn and its record together end before the lease does.
	turnTimeout   = 30 * time.Second
	recordTimeout = 10 * time.Second
	// quietTime is twice as long as WeChat accepts a signed request.
	quietTime = 10 * time.Minute
)

var errLeaseLost = errors.New("the bill has closed, or another node has taken it")

// turn is one node's work on one bill, under one lease.
type turn struct {
	*Payer
	*order
	until rules.Millis
}

func (p *Payer) takeTurn(ctx context.Context, o *order, steps func(*turn, context.Context) error) error {
	t := &turn{p, o, o.bill.LeasedUntil}
	ctx, cancel := context.WithTimeout(ctx, turnTimeout)
	defer cancel()
	if err := t.finish(ctx, steps(t, ctx)); !errors.Is(err, errLeaseLost) {
		return err
	}
	return nil
}

// follow queries a bill, and only then does what it still needs.
func (t *turn) follow(ctx context.Context) error {
	report, err := t.Client.Query(ctx, t.bill.Number)
	if failure, ok := errors.AsType[*wechat.Failure](err); ok && failure.Kind == wechat.NotFound {
		return t.followMissing(ctx, failure.Signed)
	}
	if err := t.hear(ctx, report, err); err != nil {
		return err
	}
	switch {
	case !t.cancellable():
		return nil
	case t.unwanted():
		return t.cancel(ctx)
	case t.bill.Package == "":
		return t.resend(ctx) // the reply that held it was lost, or came too early
	}
	return nil
}

// followMissing sends again what WeChat does not have, even if it is to be
// cancelled: an earlier send may still arrive, and only a bill that exists can
// be closed for certain. A parked one cannot be sent, so an operator's
// cancellation ends it once every send is too old to be accepted.
func (t *turn) followMissing(ctx context.Context, signed bool) error {
	if forgettable(t.bill.CreatedAt, t.now) {
		return t.update(ctx, func(tx *sqldb.Tx, o *order) error { return o.doubtForgottenBill(ctx, tx) })
	}
	if !signed || !t.voidable() {
		return t.resend(ctx)
	}
	return t.update(ctx, func(_ *sqldb.Tx, o *order) error {
		if o.voidable() {
			o.bill.State = tables.BillVoid
		}
		return nil
	})
}

func (t *turn) resend(ctx context.Context) error {
	var allowed bool
	err := t.update(ctx, func(tx *sqldb.Tx, o *order) error {
		doubted, err := tables.InDoubt(ctx, tx, o.award.ID)
		if allowed = !o.held() && o.bill.Parked == "" && !doubted; allowed {
			o.bill.SentAt = rules.MillisOf(o.now)
		}
		return err
	})
	if err != nil || !allowed {
		return err
	}
	return t.send(ctx)
}

// send cancels a bill that waits without a package: nobody could confirm it,
// and its end lets the winner collect again.
func (t *turn) send(ctx context.Context) error {
	report, err := t.Client.Create(ctx, t.bill.Number, t.bill.Body)
	if err := t.hear(ctx, report, err); err != nil {
		return err
	}
	if t.cancellable() && t.unwanted() || t.bill.State == tables.BillWaiting && t.bill.Package == "" {
		return t.cancel(ctx)
	}
	return nil
}

// cancel queries after a rejection: a winner who has just confirmed is no cause to park the bill.
func (t *turn) cancel(ctx context.Context) error {
	report, failure := t.Client.Cancel(ctx, t.bill.Number)
	if wechat.KindOf(failure) != wechat.Rejected {
		return t.hear(ctx, report, failure)
	}
	report, err := t.Client.Query(ctx, t.bill.Number)
	if err := t.hear(ctx, report, err); err != nil || !t.cancellable() {
		return err
	}
	return failure
}

// hear records the outcome of a request, if it has one.
func (t *turn) hear(ctx context.Context, report wechat.Report, err error) error {
	if err != nil {
		return err
	}
	if err := t.Client.Match(report, t.award); err != nil {
		return err
	}
	return t.update(ctx, func(_ *sqldb.Tx, o *order) error {
		t.record(o, report)
		return nil
	})
}

// update changes the bill while the lease is still this turn's. It outlives
// ctx, so that a shutdown does not throw away what WeChat has said.
func (t *turn) update(ctx context.Context, change func(*sqldb.Tx, *order) error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	o, err := t.editAttempt(ctx, t.bill.Award, t.bill.Attempt, func(tx *sqldb.Tx, o *order) error {
		if o.bill.LeasedUntil != t.until {
			return errLeaseLost
		}
		return change(tx, o)
	})
	if err == nil {
		t.order = o
	}
	return err
}

func (o *order) unwanted() bool { return o.bill.CancelActor != "" || o.overdue() }

func (o *order) cancellable() bool {
	return o.bill.State == tables.BillAccepted || o.bill.State == tables.BillProcessing || o.bill.State == tables.BillWaiting
}

func (o *order) voidable() bool {
	b := o.bill
	return b.State == tables.BillUnknown && b.Parked != "" && b.CancelActor != "" && o.now.Sub(b.SentAt.Time()) >= quietTime
}
