package desk

import (
	"cmp"
	"context"

	"github.com/redrain/redrain/lottery"
)

// Payment says that an order's cash has reached its winner.
type Payment struct {
	Ref
	Reference string `json:"reference" doc:"The payer's own id of the payment. The same one may be reported again."`
}

// Failure says that an order's cash has certainly not been paid.
type Failure struct {
	Ref
	Reason  string `json:"reason"`
	Attempt int64  `json:"attempt,omitempty" doc:"The attempt that failed. With it, a late report cannot fail a newer attempt."`
}

// Decision is an operator's word on an order.
type Decision struct {
	Ref
	Reason string `json:"reason,omitempty"`
}

// Acknowledgement ends the alarm over an order that WeChat Pay has paid late or twice.
type Acknowledgement struct {
	Ref
	Reason string `json:"reason" doc:"What was found, or what was done about the money."`
}

// MarkPaid records a payment. Saying so again changes nothing; with another
// reference it is refused, since the winner may have been paid twice.
func (d *Desk) MarkPaid(ctx context.Context, actor Actor, in Payment) (OrderHistory, error) {
	if err := cmp.Or(actor.require(reportPayouts), requireRemark("reference", in.Reference)); err != nil {
		return OrderHistory{}, err
	}
	return d.settle(ctx, actor, deed{reportPayouts, "order.paid", in.ID}, lottery.Instruction{Detail: in.Reference}, d.ledger.MarkPaid)
}

// MarkFailed records that a payment has not been made, and will not be.
func (d *Desk) MarkFailed(ctx context.Context, actor Actor, in Failure) (OrderHistory, error) {
	if err := cmp.Or(actor.require(reportPayouts), requireRemark("reason", in.Reason)); err != nil {
		return OrderHistory{}, err
	}
	if in.Attempt < 0 {
		return OrderHistory{}, invalid("attempt", "counts from 1")
	}
	word := lottery.Instruction{Detail: in.Reason, Attempt: in.Attempt}
	return d.settle(ctx, actor, deed{reportPayouts, "order.failed", in.ID}, word, d.ledger.MarkFailed)
}

// RetryOrder gives cash that failed or expired a new attempt.
func (d *Desk) RetryOrder(ctx context.Context, actor Actor, in Decision) (OrderHistory, error) {
	return d.settle(ctx, actor, deed{operate, "order.retry", in.ID}, lottery.Instruction{Detail: in.Reason}, d.ledger.Retry)
}

// CancelOrder withdraws cash or a coupon for good.
func (d *Desk) CancelOrder(ctx context.Context, actor Actor, in Decision) (OrderHistory, error) {
	return d.settle(ctx, actor, deed{operate, "order.cancel", in.ID}, lottery.Instruction{Detail: in.Reason}, d.ledger.Cancel)
}

// AcknowledgeOrder records that someone has dealt with an order that WeChat Pay has paid late or twice.
func (d *Desk) AcknowledgeOrder(ctx context.Context, actor Actor, in Acknowledgement) (OrderHistory, error) {
	if err := cmp.Or(actor.require(operate), requireRemark("reason", in.Reason)); err != nil {
		return OrderHistory{}, err
	}
	return d.settle(ctx, actor, deed{operate, "order.acknowledge", in.ID}, lottery.Instruction{Detail: in.Reason}, d.ledger.Acknowledge)
}

// orderState is an order in the audit log.
type orderState struct {
	Status  string `json:"status"`
	Attempt int64  `json:"attempt,omitempty"`
	Detail  string `json:"detail,omitempty"`
	InDoubt bool   `json:"in_doubt,omitempty"`
	// Unacknowledged is the flag of a payment that nobody has dealt with.
	Unacknowledged string `json:"unacknowledged,omitempty"`
	// Bill is the last one. Retrying or cancelling may change it alone.
	Bill Bill `json:"bill,omitzero"`
}

func stateOf(order lottery.Order) orderState {
	state := orderState{Status: string(order.Status), Attempt: order.Attempt, InDoubt: order.InDoubt}
	history := OrderHistory{Bills: describeAll(order.Bills, describeBill)}
	state.Bill, state.Unacknowledged = history.lastBill(), history.unacknowledged()
	return state
}

func (d *Desk) settle(ctx context.Context, actor Actor, what deed, word lottery.Instruction,
	move func(context.Context, lottery.Instruction) (lottery.Order, error),
) (OrderHistory, error) {
	if err := cmp.Or(actor.require(what.need), checkRemark("reason", word.Detail)); err != nil {
		return OrderHistory{}, err
	}
	before, err := d.ledger.Order(ctx, what.subject)
	if err != nil {
		return OrderHistory{}, err
	}
	var after lottery.Order
	word.Award, word.Actor = before.ID, actor.Name
	err = d.record(ctx, actor, what, func() (effect, error) {
		after, err = move(ctx, word)
		was, is := stateOf(before), stateOf(after)
		changed := was != is
		is.Detail = word.Detail
		return effect{changed, was, is}, err
	})
	if err != nil {
		return OrderHistory{}, err
	}
	return d.describeHistory(ctx, actor, after)
}
