package desk

import (
	"context"
	"time"

	"github.com/redrain/redrain/lottery"
)

// OrderHistory is an order with its events and bills, oldest first.
type OrderHistory struct {
	Order
	Events       []Event `json:"events"`
	Bills        []Bill  `json:"bills" doc:"Its WeChat Pay transfers."`
	InDoubt      bool    `json:"in_doubt,omitempty" doc:"WeChat Pay may have paid it without a record here."`
	DoubtProblem string  `json:"doubt_problem,omitempty" doc:"Why WeChat Pay could not tell."`
}

// Event is one change of an order, and the webhook that tells of it.
type Event struct {
	ID        string    `json:"id" doc:"Its webhook-id."`
	Order     string    `json:"order"`
	Type      string    `json:"type"`
	Attempt   int64     `json:"attempt"`
	At        time.Time `json:"at"`
	By        string    `json:"by,omitempty"`
	Detail    string    `json:"detail,omitempty" doc:"A payment's reference, or a reason."`
	Delivery  string    `json:"delivery" doc:"pending, delivered, gave_up or unsent."`
	Endpoint  string    `json:"endpoint"`
	Sends     int64     `json:"sends"`
	LastError string    `json:"last_error,omitempty"`
}

// Bill is the WeChat Pay transfer of one attempt.
type Bill struct {
	Number        string    `json:"number"`
	Attempt       int64     `json:"attempt"`
	State         string    `json:"state"`
	TransferNo    string    `json:"transfer_no,omitempty"`
	FailReason    string    `json:"fail_reason,omitempty"`
	Parked        string    `json:"parked,omitempty" doc:"Why it waits for a person to retry or cancel the order."`
	CancelAskedBy string    `json:"cancel_asked_by,omitempty"`
	LastError     string    `json:"last_error,omitempty"`
	CreatedAt     time.Time `json:"created_at"`

	Flag               string `json:"flag,omitempty" doc:"stalled: long in processing, as when the account is empty, or long without a usable reply. over_quota: waits for the next day in Beijing. paid_late: paid after it had been closed. paid_twice: paid although another bill was."`
	AcknowledgedBy     string `json:"acknowledged_by,omitempty" doc:"Who has dealt with a bill that was paid late or twice."`
	AcknowledgedReason string `json:"acknowledged_reason,omitempty"`
}

// Order returns one order, by its award's id.
func (d *Desk) Order(ctx context.Context, actor Actor, ref Ref) (OrderHistory, error) {
	if err := actor.require(readOrder); err != nil {
		return OrderHistory{}, err
	}
	order, err := d.ledger.Order(ctx, ref.ID)
	if err != nil {
		return OrderHistory{}, err
	}
	return d.describeHistory(ctx, actor, order)
}

func (d *Desk) describeHistory(ctx context.Context, actor Actor, order lottery.Order) (OrderHistory, error) {
	shown, err := d.describeOrder(ctx, actor, order.Award)
	return OrderHistory{shown, describeAll(order.Events, describeEvent), describeAll(order.Bills, describeBill), order.InDoubt, order.DoubtProblem}, err
}

func describeEvent(e lottery.Event) Event {
	return Event{e.ID(), e.Award, string(e.Type), e.Attempt, e.HappenedAt.Time(), e.Actor, e.Detail, string(e.Delivery), e.Endpoint, e.Sends, e.LastError}
}

func describeBill(b lottery.Bill) Bill {
	return Bill{
		Number: b.Number, Attempt: b.Attempt, State: string(b.State), TransferNo: b.TransferNo, FailReason: b.FailReason,
		Parked: b.Parked, CancelAskedBy: b.CancelActor, LastError: b.LastError, CreatedAt: b.CreatedAt.Time(),
		Flag: string(b.Flag), AcknowledgedBy: b.AcknowledgedBy, AcknowledgedReason: b.AcknowledgedReason,
	}
}
