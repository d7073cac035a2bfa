package lottery

import (
	"context"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/forget"
	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
	"github.com/redrain/redrain/lottery/internal/wechat/payer"
)

// Instruction is a person's or a payer's word on one order.
type Instruction struct {
	Award string
	Actor string
	// Detail is a payment's reference, or a reason.
	Detail string
	// Attempt, unless it is 0, is the one meant. A failure of an earlier one is then refused.
	Attempt int64
}

// MarkPaid records that a manual or a webhook payout has reached its winner.
// Saying so again with the same reference changes nothing; with another, it is
// refused, since the winner may have been paid twice.
func (l *Ledger) MarkPaid(ctx context.Context, in Instruction) (Order, error) {
	return l.settle(ctx, in, nil, func(o Order) (tables.EventType, error) {
		if o.Status == tables.Cancelled {
			return "", rules.Refuse(rules.WrongState, "award %s is cancelled, so it cannot be paid", o.ID)
		}
		if err := checkPayer(o.Award); err != nil || o.Status != tables.Paid {
			return tables.AwardPaid, err
		}
		if first := o.lastDetail(); first != in.Detail {
			return "", rules.Refuse(rules.AlreadyPaid, "award %s was paid already, under the reference %q", o.ID, first)
		}
		return "", nil
	})
}

// MarkFailed records that a manual or a webhook payout has certainly not been made.
func (l *Ledger) MarkFailed(ctx context.Context, in Instruction) (Order, error) {
	return l.settle(ctx, in, nil, func(o Order) (tables.EventType, error) {
		if in.Attempt != 0 && in.Attempt != o.Attempt {
			return "", rules.Refuse(rules.WrongState, "award %s is at attempt %d, not %d", o.ID, o.Attempt, in.Attempt)
		}
		if o.Status == tables.Failed {
			return "", checkPayer(o.Award)
		}
		return tables.AwardFailed, checkPayer(o.Award)
	})
}

// Retry gives cash that failed or expired a new attempt, and the winner their
// whole time to collect again. A WeChat bill that is parked, or waits for a
// quota, is sent again under its own number.
func (l *Ledger) Retry(ctx context.Context, in Instruction) (Order, error) {
	return l.settle(ctx, in, payer.Unpark, func(o Order) (tables.EventType, error) {
		if o.Kind != config.Cash {
			return "", rules.Refuse(rules.WrongState, "award %s is no cash, so there is no payout to retry", o.ID)
		}
		if forget.IsAlias(o.Player) {
			return "", rules.Refuse(rules.WrongState, "the winner of award %s was erased, so there is nobody to pay", o.ID)
		}
		return tables.AwardRetried, nil
	})
}

// Cancel withdraws cash or a coupon for good. It gives back no stock, budget or quota.
// An order with an open WeChat bill stays paying until WeChat has cancelled the
// bill, and is paid if its winner confirms first.
func (l *Ledger) Cancel(ctx context.Context, in Instruction) (Order, error) {
	return l.settle(ctx, in, payer.AskToCancel, func(o Order) (tables.EventType, error) {
		switch {
		case o.Status == tables.Cancelled:
			return "", nil
		case o.Kind == config.Item:
			return "", rules.Refuse(rules.WrongState, "award %s is an item, which cannot be taken out of its stack", o.ID)
		case o.AsOf(l.now()).Status == tables.Expired:
			return "", rules.Refuse(rules.WrongState, "award %s is expired, so it cannot be cancelled", o.ID)
		case o.Status == tables.Paying:
			return "", rules.Refuse(rules.WrongState, "award %s is with its payer, who may have paid it; once they confirm that they have not, mark it failed", o.ID)
		}
		return tables.AwardCancelled, nil
	})
}

// Acknowledge records that a person has dealt with an order that WeChat Pay has
// paid late or twice, which ends the alarm. Saying so again changes nothing.
func (l *Ledger) Acknowledge(ctx context.Context, in Instruction) (Order, error) {
	return l.editOrder(ctx, in, payer.Acknowledge)
}

// editOrder hands a person's word to edit, under the order's lock.
func (l *Ledger) editOrder(ctx context.Context, in Instruction, edit func(context.Context, *sqldb.Tx, *tables.Award, orders.Change) error) (order Order, err error) {
	err = l.db.Write(ctx, func(tx *sqldb.Tx) error {
		award, err := orders.Lock(ctx, tx, in.Award)
		if err != nil {
			return err
		}
		if err := edit(ctx, tx, award, orders.Change{Actor: in.Actor, Detail: in.Detail, At: l.now()}); err != nil {
			return err
		}
		order.Award = *award
		return order.readHistory(ctx, tx)
	})
	return order, err
}

// checkPayer keeps to one payer for each award.
func checkPayer(award Award) error {
	switch {
	case award.Kind != config.Cash:
		return rules.Refuse(rules.WrongState, "award %s is no cash, so nobody pays it", award.ID)
	case award.Payout == config.PayoutWeChat:
		return rules.Refuse(rules.WrongState, "award %s is paid through WeChat, which alone reports its outcome", award.ID)
	}
	return nil
}

func (o Order) lastDetail() string {
	if len(o.Events) == 0 {
		return ""
	}
	return o.Events[len(o.Events)-1].Detail
}

// billAction is what an instruction does to an open WeChat bill.
type billAction func(context.Context, *sqldb.Tx, Bill, orders.Change) error

// settle locks an order and makes the event happen that choose picks, if any.
// While the order has an open bill, onBill acts instead, unless it is nil.
func (l *Ledger) settle(ctx context.Context, in Instruction, onBill billAction, choose func(Order) (tables.EventType, error)) (order Order, err error) {
	err = l.db.Write(ctx, func(tx *sqldb.Tx) error {
		award, err := orders.Lock(ctx, tx, in.Award)
		if err != nil {
			return err
		}
		if err := tables.RefuseInDoubt(ctx, tx, award.ID); err != nil {
			return err
		}
		order.Award = *award
		if err := order.readHistory(ctx, tx); err != nil {
			return err
		}
		if err := order.change(ctx, tx, orders.Change{Actor: in.Actor, Detail: in.Detail, At: l.now()}, onBill, choose); err != nil {
			return err
		}
		return order.readHistory(ctx, tx)
	})
	return order, err
}

func (o *Order) change(ctx context.Context, tx *sqldb.Tx, change orders.Change, onBill billAction, choose func(Order) (tables.EventType, error)) error {
	if last := len(o.Bills) - 1; onBill != nil && last >= 0 && o.Bills[last].State.Open() {
		return onBill(ctx, tx, o.Bills[last], change)
	}
	event, err := choose(*o)
	if err != nil || event == "" {
		return err
	}
	return orders.Move(ctx, tx, event, change, &o.Award)
}
