package payer

import (
	"cmp"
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

var (
	errLeaseLost   = errors.New("the bill has closed, or another node has taken it")
	errNotSendable = errors.New("the bill must not be sent now")
)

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
	if forgettable(t.bill.CreatedAt, t.now) || !t.speaksForMerchant(t.bill) {
		err = wechat.BlameBill(err) // this bill may be all that is wrong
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
		return t.send(ctx) // the reply that held it was lost, or came too early
	}
	return nil
}

// followMissing sends again what WeChat does not have, even if it is to be
// cancelled: an earlier send may still arrive, and only a bill that exists can
// be closed for certain. One that cannot be sent ends on a
// cancellation, once every send is too old to be accepted.
func (t *turn) followMissing(ctx context.Context, signed bool) error {
	if forgettable(t.bill.CreatedAt, t.now) && !t.paid() {
		return t.update(ctx, func(tx *sqldb.Tx, o *order) error { return o.doubtForgottenBill(ctx, tx) })
	}
	if !signed || !t.voidable() {
		return t.send(ctx)
	}
	return t.update(ctx, func(_ *sqldb.Tx, o *order) error {
		if o.voidable() {
			o.bill.State = tables.BillVoid
		}
		return nil
	})
}

// send cancels a bill that waits without a package: nobody could confirm it,
// and its end lets the winner collect again.
func (t *turn) send(ctx context.Context) error {
	if !t.sendable() {
		return nil
	}
	report, err := t.Client.Create(ctx, t.bill.Number, t.bill.Body, func() error { return t.permitSend(ctx) })
	if errors.Is(err, errNotSendable) {
		return nil
	}
	if !t.speaksForMerchant(t.bill) {
		err = wechat.BlameBill(err)
	}
	if err := t.hear(ctx, report, err); err != nil {
		return err
	}
	if t.cancellable() && t.unwanted() || t.bill.State == tables.BillWaiting && t.bill.Package == "" {
		return t.cancel(ctx)
	}
	return nil
}

// permitSend looks at the order again just before a request leaves.
func (t *turn) permitSend(ctx context.Context) error {
	return t.update(ctx, func(tx *sqldb.Tx, o *order) error {
		if doubted, err := tables.InDoubt(ctx, tx, o.award.ID); err != nil || doubted || !o.sendable() {
			return cmp.Or(err, errNotSendable)
		}
		// A first send has its time already, and so costs no second commit.
		if o.bill.State == tables.BillUnknown && o.now.Sub(o.bill.SentAt.Time()) >= shortestWait {
			// A quota's wait counts from the last send, so its flag must not outlive that.
			o.bill.SentAt, o.bill.Flag = rules.MillisOf(o.now), ""
		}
		return nil
	})
}

// cancel queries after a rejection: a winner who has just confirmed is no cause to
// park the bill, and only a query that fails too shows a fault of the merchant.
func (t *turn) cancel(ctx context.Context) error {
	report, failure := t.Client.Cancel(ctx, t.bill.Number)
	if wechat.KindOf(wechat.BlameBill(failure)) != wechat.Rejected {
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
	record := func(_ *sqldb.Tx, o *order) error {
		t.record(o, report)
		return nil
	}
	if err := t.update(ctx, record); !errors.Is(err, errLeaseLost) || report.State != tables.BillSucceeded {
		return err
	}
	// A payment counts without the lease: if the bill has closed meanwhile, nobody asks again.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	_, err = t.editAttempt(ctx, t.bill.Award, t.bill.Attempt, record)
	return cmp.Or(err, errLeaseLost)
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

// barred reports whether something about the bill itself keeps it from being sent.
func (o *order) barred() bool { return o.bill.Parked != "" || o.waitsForQuota() || o.paid() }

func (o *order) sendable() bool { return !o.barred() && !o.held() }

func (o *order) voidable() bool {
	b := o.bill
	unknown := b.State == tables.BillUnknown || forgettable(b.CreatedAt, o.now)
	return unknown && o.barred() && b.CancelActor != "" && o.now.Sub(b.SentAt.Time()) >= quietTime
}
