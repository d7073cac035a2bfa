package cli

import "github.com/redrain/redrain/admin"

type ordersCommands struct {
	List   ordersListCommand   `cmd:"" help:"List orders, newest first."`
	Show   ordersShowCommand   `cmd:"" help:"Print an order with its events and bills."`
	Paid   ordersPaidCommand   `cmd:"" help:"Record that cash has been paid."`
	Fail   ordersFailCommand   `cmd:"" help:"Record that cash has certainly not been paid."`
	Retry  ordersRetryCommand  `cmd:"" help:"Give failed or expired cash a new attempt, or send again a bill that is parked or over a quota."`
	Cancel ordersCancelCommand `cmd:"" help:"Withdraw cash or a coupon for good."`
	Vouch  ordersVouchCommand  `cmd:"" help:"End an order's doubt, from WeChat Pay's statement."`

	Acknowledge ordersAcknowledgeCommand `cmd:"" help:"End the alarm over an order that WeChat Pay has paid late or twice."`
}

type ordersListCommand struct {
	Campaign string `placeholder:"ID" help:"Only this campaign's."`
	User     string `placeholder:"ID" help:"Only this player's."`
	Status   string `help:"Only those that are won, paying, paid, redeemed, failed, expired or cancelled."`
	Kind     string `help:"Only cash, coupon or item."`
	Parked   bool   `help:"Only those whose WeChat Pay bill waits for a person."`
	InDoubt  bool   `help:"Only those that WeChat Pay may have paid without a record here."`
	Flag     string `help:"Only those with a WeChat Pay bill that is stalled, over_quota, paid_late or paid_twice, and not acknowledged."`
	pageFlags
}

func (c *ordersListCommand) Run(e *env) error {
	filter := admin.OrderFilter{Campaign: c.Campaign, User: c.User, Status: c.Status, Kind: c.Kind, Parked: c.Parked, InDoubt: c.InDoubt, Flag: c.Flag, Page: c.page()}
	return ask(e, owner(), (*admin.Desk).Orders, filter, describeOrders)
}

type orderArgument struct {
	ID string `arg:"" help:"The award's id."`
}

func (a orderArgument) ref() admin.Ref { return admin.Ref{ID: a.ID} }

type ordersShowCommand struct{ orderArgument }

func (c *ordersShowCommand) Run(e *env) error {
	return ask(e, owner(), (*admin.Desk).Order, c.ref(), describeOrder)
}

type ordersPaidCommand struct {
	orderArgument
	Reference string `required:"" placeholder:"TEXT" help:"Your own id of the payment."`
}

func (c *ordersPaidCommand) Run(e *env) error {
	return ask(e, owner(), (*admin.Desk).MarkPaid, admin.Payment{Ref: c.ref(), Reference: c.Reference}, describeOrder)
}

type ordersFailCommand struct {
	orderArgument
	Reason  string `required:"" placeholder:"TEXT" help:"Why it was not paid."`
	Attempt int64  `placeholder:"N" help:"Refuse if the order is at another attempt."`
}

func (c *ordersFailCommand) Run(e *env) error {
	return ask(e, owner(), (*admin.Desk).MarkFailed, admin.Failure{Ref: c.ref(), Reason: c.Reason, Attempt: c.Attempt}, describeOrder)
}

type decisionFlags struct {
	orderArgument
	Reason string `placeholder:"TEXT" help:"A remark for the record."`
}

type ordersRetryCommand struct{ decisionFlags }

func (c *ordersRetryCommand) Run(e *env) error {
	return ask(e, owner(), (*admin.Desk).RetryOrder, admin.Decision{Ref: c.ref(), Reason: c.Reason}, describeOrder)
}

type ordersCancelCommand struct{ decisionFlags }

func (c *ordersCancelCommand) Run(e *env) error {
	return ask(e, owner(), (*admin.Desk).CancelOrder, admin.Decision{Ref: c.ref(), Reason: c.Reason}, describeOrder)
}

type ordersVouchCommand struct {
	orderArgument
	Unpaid   bool   `help:"The statement shows no bill of it as paid or open."`
	Bill     string `placeholder:"NUMBER" help:"The merchant's number of the bill that the statement shows as paid."`
	Transfer string `placeholder:"NUMBER" help:"WeChat Pay's number of that transfer."`
}

func (c *ordersVouchCommand) Run(e *env) error {
	return ask(e, owner(), (*admin.Desk).Vouch, admin.Verdict{Ref: c.ref(), Unpaid: c.Unpaid, Bill: c.Bill, Transfer: c.Transfer}, describeOrder)
}

type ordersAcknowledgeCommand struct {
	orderArgument
	Reason string `required:"" placeholder:"TEXT" help:"What you found, or what you did about the money."`
}

func (c *ordersAcknowledgeCommand) Run(e *env) error {
	return ask(e, owner(), (*admin.Desk).AcknowledgeOrder, admin.Acknowledgement{Ref: c.ref(), Reason: c.Reason}, describeOrder)
}
