package payouts

import (
	"cmp"
	"context"
	"time"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/audit"
	"github.com/redrain/redrain/lottery"
)

// maxRunsListed is low, since each run's orders are counted anew.
const maxRunsListed = 20

// OrderSum counts orders and their cash.
type OrderSum struct {
	Orders      int64 `json:"orders"`
	AmountMinor int64 `json:"amount" doc:"In minor units."`
}

// WaitingCash is what one campaign has to pay by hand, and is in no run.
type WaitingCash struct {
	Campaign    string    `json:"campaign"`
	Currency    string    `json:"currency"`
	Decimals    int       `json:"currency_decimals"`
	Payable     OrderSum  `json:"payable" doc:"What runs would take, 10,000 orders at a time."`
	Blocked     OrderSum  `json:"blocked" doc:"Left out, since its players are blocked."`
	Overdue     OrderSum  `json:"overdue" doc:"Left out, since its time to collect is over."`
	FirstExpiry time.Time `json:"first_expiry,omitzero" doc:"The earliest deadline among the payable."`
	Partial     bool      `json:"partial,omitempty" doc:"Only the oldest 100,000 waiting orders were counted."`
	Held        bool      `json:"held,omitempty" doc:"A hold keeps a run from starting."`
}

// WaitingList holds the campaigns that have such cash, by id.
type WaitingList struct {
	Campaigns []WaitingCash `json:"campaigns"`
}

var listWaiting = action.Route("GET /payouts/waiting", action.View, "Count the cash that waits to be paid by hand, by campaign")

// WaitingCash counts what runs could take.
func (s *Service) WaitingCash(ctx context.Context, actor action.Actor) (WaitingList, error) {
	return s.WaitingCashOf(ctx, actor, "")
}

// WaitingCashOf is [Service.WaitingCash] for one campaign, or with "" for all.
func (s *Service) WaitingCashOf(ctx context.Context, actor action.Actor, campaign string) (WaitingList, error) {
	if err := listWaiting.Check(actor); err != nil {
		return WaitingList{}, err
	}
	waiting, err := s.ledger.WaitingCash(ctx, campaign)
	return WaitingList{action.DescribeAll(waiting, describeWaiting)}, err
}

// PayoutRun is cash that staff have taken out to pay, and what has become of it.
type PayoutRun struct {
	ID        string    `json:"id"`
	Campaign  string    `json:"campaign"`
	By        string    `json:"by"`
	StartedAt time.Time `json:"started_at"`
	Currency  string    `json:"currency"`
	Decimals  int       `json:"currency_decimals"`
	Total     OrderSum  `json:"total" doc:"The sum of paying, paid, failed and undone."`
	Paying    OrderSum  `json:"paying" doc:"What has no result yet. The run is finished once this is empty."`
	Paid      OrderSum  `json:"paid"`
	Failed    OrderSum  `json:"failed"`
	Undone    OrderSum  `json:"undone" doc:"What an undo has let wait again."`
	Blocked   OrderSum  `json:"blocked" doc:"The part of paying whose players have been blocked since."`
	Retryable OrderSum  `json:"retryable" doc:"The part of failed that a retry of the run would take."`
}

// NewRun asks for a run.
type NewRun struct {
	Campaign string `json:"campaign"`
}

// StartedRun is a new run, and what it has left.
type StartedRun struct {
	Run     *PayoutRun  `json:"run" doc:"Null if nothing could be paid."`
	Waiting WaitingCash `json:"waiting" doc:"What was left out, or did not fit."`
}

var startRun = action.Route("POST /payouts/runs", action.ManagePayouts, "Move a campaign's waiting manual cash to paying, as a run", action.CodeWrongState).
	Audited("payouts.start", "Started a payout run",
		"Started the payout run {run} for {campaign}, worth {amount} (orders: {orders})")

// runState is a run, or a part of it, in the audit log.
type runState struct {
	Run      string `json:"run"`
	Campaign string `json:"campaign"`
	OrderSum
	Currency  string `json:"currency"`
	Decimals  int    `json:"currency_decimals"`
	Reference string `json:"reference,omitempty"`
}

// StartRun takes a campaign's waiting cash into a run. A repeat takes only what has been won since.
func (s *Service) StartRun(ctx context.Context, actor action.Actor, in NewRun) (started StartedRun, err error) {
	if err := cmp.Or(startRun.Check(actor), action.RequireRemark("campaign", in.Campaign)); err != nil {
		return started, err
	}
	if err := s.published.Check(ctx, in.Campaign); err != nil {
		return started, err
	}
	err = s.audit.Record(ctx, actor, startRun, in.Campaign, func() (audit.Effect, error) {
		id, err := s.ledger.StartPayoutRun(ctx, in.Campaign, actor.Name)
		if err != nil || id == "" {
			return audit.Effect{}, err
		}
		run, err := s.run(ctx, id)
		started.Run = &run
		return audit.Changed(nil, runState{id, run.Campaign, run.Total, run.Currency, run.Decimals, ""}), err
	})
	if err != nil {
		return StartedRun{}, err
	}
	started.Waiting.Campaign = in.Campaign
	left, err := s.ledger.WaitingCash(ctx, in.Campaign)
	if len(left) > 0 {
		started.Waiting = describeWaiting(left[0])
	}
	return started, err
}

// RunFilter selects runs.
type RunFilter struct {
	Campaign string `query:"campaign"`
	Cursor   string `query:"cursor" doc:"The next_cursor of the page before."`
}

// RunPage is up to 20 runs, newest first.
type RunPage struct {
	Runs       []PayoutRun `json:"runs"`
	NextCursor *string     `json:"next_cursor"`
}

var listRuns = action.Route("GET /payouts/runs", action.View, "List payout runs, newest first")

// Runs lists runs.
func (s *Service) Runs(ctx context.Context, actor action.Actor, f RunFilter) (RunPage, error) {
	if err := listRuns.Check(actor); err != nil {
		return RunPage{}, err
	}
	if err := s.published.Check(ctx, f.Campaign); err != nil {
		return RunPage{}, err
	}
	runs, next, err := action.ReadPage(action.Page{Cursor: f.Cursor, Limit: maxRunsListed}, func(r lottery.PayoutRun) string { return r.ID },
		func(limit int) ([]lottery.PayoutRun, error) {
			return s.ledger.PayoutRuns(ctx, f.Campaign, lottery.Page{Before: f.Cursor, Limit: limit})
		})
	return RunPage{action.DescribeAll(runs, describeRun), next}, err
}

// RunOrder is one attempt of an order, as its run sees it.
type RunOrder struct {
	ID          string `json:"id"`
	Attempt     int64  `json:"attempt"`
	User        string `json:"user"`
	Name        string `json:"name" doc:"The prize's."`
	AmountMinor int64  `json:"amount" doc:"In minor units."`
	Status      string `json:"status" doc:"paying, paid, failed or undone. That of this attempt, whatever a later one has come to."`
	Detail      string `json:"detail,omitempty" doc:"The payment's reference, or why it failed."`
	Blocked     bool   `json:"blocked,omitempty" doc:"Its player is blocked."`
	Superseded  bool   `json:"superseded,omitempty" doc:"The order has a later attempt, which this run has nothing to do with."`
}

// RunDetail is a run with all its orders, oldest first.
type RunDetail struct {
	PayoutRun
	Orders []RunOrder `json:"orders"`
}

var readRun = action.Route("GET /payouts/runs/{id}", action.View, "Read a payout run and its orders")

// Run returns one run.
func (s *Service) Run(ctx context.Context, actor action.Actor, ref action.Ref) (RunDetail, error) {
	if err := readRun.Check(actor); err != nil {
		return RunDetail{}, err
	}
	run, err := s.run(ctx, ref.ID)
	if err != nil {
		return RunDetail{}, err
	}
	orders, err := s.ledger.PayoutRunOrders(ctx, ref.ID)
	return RunDetail{run, action.DescribeAll(orders, func(o lottery.PayoutRunOrder) RunOrder {
		return RunOrder{o.Award, o.Attempt, o.Player, o.Name, o.AmountMinor, o.Outcome, o.Detail, o.Blocked, o.Superseded}
	})}, err
}

// RunConfirmation says that all of a run that has no result yet was paid.
type RunConfirmation struct {
	action.Ref
	Reference string `json:"reference" doc:"The bank's id of the batch."`
}

// ChangedRun is a run after a change.
type ChangedRun struct {
	Changed OrderSum  `json:"changed" doc:"Empty for a repeat."`
	Run     PayoutRun `json:"run"`
}

var confirmRun = action.Route("POST /payouts/runs/{id}/confirm", action.ManagePayouts, "Mark paid all of a run that is still paying, but for blocked players' orders").
	Audited("payouts.confirm", "Confirmed a payout run as paid",
		"Confirmed the payout run {run}[ of {campaign}] as paid[, worth {amount} (orders: {orders})][, with the reference {reference}]")

// ConfirmRun marks the rest of a run paid, under one reference.
func (s *Service) ConfirmRun(ctx context.Context, actor action.Actor, in RunConfirmation) (ChangedRun, error) {
	if err := cmp.Or(confirmRun.Check(actor), action.RequireRemark("reference", in.Reference)); err != nil {
		return ChangedRun{}, err
	}
	return s.changeRun(ctx, actor, confirmRun, in.ID, in.Reference, func() (OrderSum, error) {
		paid, err := s.ledger.ConfirmPayoutRun(ctx, in.ID, actor.Name, in.Reference)
		return OrderSum(paid), err
	})
}

// RunUndo says that all of a run that has no result yet was never paid.
type RunUndo struct {
	action.Ref
	Reason string `json:"reason,omitempty"`
}

var undoRun = action.Route("POST /payouts/runs/{id}/undo", action.ManagePayouts, "Let all of a run that is still paying wait again, as never paid").
	Audited("payouts.undo", "Undid a payout run",
		"Undid the payout run {run}[ of {campaign}][, worth {amount} (orders: {orders})]")

// UndoRun lets the rest of a run wait for another. If any of it was paid after all, it can then be paid twice.
func (s *Service) UndoRun(ctx context.Context, actor action.Actor, in RunUndo) (ChangedRun, error) {
	if err := cmp.Or(undoRun.Check(actor), action.CheckRemark("reason", in.Reason)); err != nil {
		return ChangedRun{}, err
	}
	// The reason may name a player, so it goes only into the orders' events, where an erasure finds it.
	return s.changeRun(ctx, actor, undoRun, in.ID, "", func() (OrderSum, error) {
		undone, err := s.ledger.UndoPayoutRun(ctx, in.ID, actor.Name, in.Reason)
		return OrderSum(undone), err
	})
}

// RunRetry asks for a new attempt at all of a run that has failed.
type RunRetry struct {
	action.Ref
	Reason string `json:"reason,omitempty"`
}

var retryRun = action.Route("POST /payouts/runs/{id}/retry", action.ManagePayouts, "Let a run's failed orders wait for the next run, but for blocked players' orders").
	Audited("payouts.retry", "Retried the failed orders of a payout run",
		"Retried the failed orders of the payout run {run}[ of {campaign}][: {orders} orders, {amount}]")

// RetryRun gives a run's failed orders a new attempt. A repeat changes nothing, even if they have failed again.
func (s *Service) RetryRun(ctx context.Context, actor action.Actor, in RunRetry) (ChangedRun, error) {
	if err := cmp.Or(retryRun.Check(actor), action.CheckRemark("reason", in.Reason)); err != nil {
		return ChangedRun{}, err
	}
	return s.changeRun(ctx, actor, retryRun, in.ID, "", func() (OrderSum, error) {
		retried, err := s.ledger.RetryPayoutRun(ctx, in.ID, actor.Name, in.Reason)
		return OrderSum(retried), err
	})
}

func (s *Service) changeRun(ctx context.Context, actor action.Actor, what action.Audited, id, reference string, change func() (OrderSum, error)) (result ChangedRun, err error) {
	run, err := s.run(ctx, id)
	if err != nil {
		return result, err
	}
	err = s.audit.Record(ctx, actor, what, id, func() (audit.Effect, error) {
		result.Changed, err = change()
		return audit.ChangedIf(result.Changed.Orders > 0, nil, runState{id, run.Campaign, result.Changed, run.Currency, run.Decimals, reference}), err
	})
	if err == nil {
		result.Run, err = s.run(ctx, id)
	}
	return result, err
}

func (s *Service) run(ctx context.Context, id string) (PayoutRun, error) {
	run, err := s.ledger.PayoutRun(ctx, id)
	return describeRun(run), err
}

func describeRun(r lottery.PayoutRun) PayoutRun {
	return PayoutRun{
		ID: r.ID, Campaign: r.Campaign, By: r.Actor, StartedAt: r.StartedAt.Time(), Currency: r.Currency, Decimals: r.Decimals,
		Total: OrderSum{r.Orders, r.AmountMinor}, Paying: OrderSum(r.Paying), Paid: OrderSum(r.Paid), Failed: OrderSum(r.Failed),
		Undone: OrderSum(r.Undone), Blocked: OrderSum(r.Blocked), Retryable: OrderSum(r.Retryable),
	}
}

func describeWaiting(w lottery.WaitingCash) WaitingCash {
	return WaitingCash{
		Campaign: w.Campaign, Currency: w.Currency.Code, Decimals: w.Currency.Decimals,
		Payable: OrderSum(w.Payable), Blocked: OrderSum(w.Blocked), Overdue: OrderSum(w.Overdue),
		FirstExpiry: w.FirstExpiry, Partial: w.Partial, Held: w.Held,
	}
}
