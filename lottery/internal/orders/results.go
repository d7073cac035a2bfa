package orders

import (
	"cmp"
	"context"
	"slices"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// PaymentResult is what one row of a file says about a payment.
type PaymentResult struct {
	Line  int64
	Award string
	// Paid is false for a payment that has failed.
	Paid bool
	// Detail is the payment's reference, or why it failed.
	Detail string
	// Attempt is 0 if the row names none.
	Attempt int64
}

// Finding is what a result does to its order.
type Finding struct {
	PaymentResult
	Player      string
	AmountMinor int64
	// Currency is empty unless the order exists and is cash.
	Currency config.Currency
	Blocked  bool
	// Run is the one that holds the order's present attempt, or empty.
	Run string
	// Changes is false for what the ledger knows already.
	Changes bool
	// RepeatsLine is an earlier line that says the same, or 0.
	RepeatsLine int64
	// Fault says why the result cannot be recorded, or is nil.
	Fault error
}

// ReviewPayments says what [Service.RecordPayments] would do, and locks nothing.
func (s *Service) ReviewPayments(ctx context.Context, results []PaymentResult) (findings []Finding, err error) {
	err = s.db.Read(ctx, func(tx *sqldb.Tx) error {
		awards, err := tables.Awards.Find(ctx, tx, awardsIn(results)...)
		if err != nil {
			return err
		}
		if findings, _, err = judge(ctx, tx, results, awards); err != nil {
			return err
		}
		return addContext(ctx, tx, findings, pointersTo(awards))
	})
	return findings, err
}

// RecordPayments records all results in one transaction, or none if any has a fault.
// Its findings lack Currency, Blocked and Run, so that it holds its locks no longer than it must.
func (s *Service) RecordPayments(ctx context.Context, actor string, results []PaymentResult) (findings []Finding, err error) {
	err = s.db.Write(ctx, func(tx *sqldb.Tx) error {
		awards, err := tables.Awards.Lock(ctx, tx, awardsIn(results)...)
		if err != nil {
			return err
		}
		var orders map[string]*Order
		findings, orders, err = judge(ctx, tx, results, awards)
		if err != nil || slices.ContainsFunc(findings, func(f Finding) bool { return f.Fault != nil }) {
			return err
		}
		var steps []step
		now := s.now()
		for _, f := range findings {
			if o := orders[f.Award]; f.Changes {
				steps = append(steps, step{&o.Award, o.lastEvent().Seq, f.event(), Change{Actor: actor, Detail: f.Detail, At: now}})
			}
		}
		return takeSteps(ctx, tx, steps)
	})
	return findings, err
}

func (r PaymentResult) event() tables.EventType {
	if r.Paid {
		return tables.AwardPaid
	}
	return tables.AwardFailed
}

// awardsIn names each award once, and in the order in which all others lock them.
func awardsIn(results []PaymentResult) []tables.Award {
	awards := make([]tables.Award, len(results))
	for i, r := range results {
		awards[i].ID = r.Award
	}
	slices.SortFunc(awards, func(a, b tables.Award) int { return cmp.Compare(a.ID, b.ID) })
	return slices.Compact(awards)
}

// judge lets at most one result change each order. The orders that it returns have their events, but no bills.
func judge(ctx context.Context, tx *sqldb.Tx, results []PaymentResult, awards []tables.Award) ([]Finding, map[string]*Order, error) {
	orders, wanted := map[string]*Order{}, make([]tables.Event, len(awards))
	for i, award := range awards {
		orders[award.ID], wanted[i].Award = &Order{Award: award}, award.ID
	}
	events, err := tables.Events.Lookup(ctx, tx, 1, wanted...)
	if err != nil {
		return nil, nil, err
	}
	slices.SortFunc(events, func(a, b tables.Event) int { return cmp.Compare(a.Seq, b.Seq) })
	for _, event := range events {
		orders[event.Award].Events = append(orders[event.Award].Events, event)
	}
	findings, first := make([]Finding, len(results)), map[tables.RunEntry]PaymentResult{}
	for i, r := range results {
		f, o := &findings[i], orders[r.Award]
		if f.PaymentResult = r; o == nil {
			f.Fault = message.New("run:unknown_order", "there is no order %.60q", r.Award)
			continue
		}
		f.Player, f.AmountMinor = o.Player, o.AmountMinor
		attempt := tables.RunEntry{Award: o.ID, Attempt: cmp.Or(r.Attempt, o.Attempt)}
		switch earlier, seen := first[attempt]; {
		case !seen:
			first[attempt] = r
			f.Changes, f.Fault = judgeOne(o, r)
		case earlier.Paid != r.Paid:
			f.Fault = message.New("run:contradiction", "line %d says the opposite of order %s; keep the row that is true", earlier.Line, o.ID)
		case r.Paid && earlier.Detail != r.Detail:
			f.Fault = message.New("run:two_references", "line %d has another reference for order %s; check that it was not paid twice", earlier.Line, o.ID)
		default:
			f.RepeatsLine = earlier.Line
		}
	}
	return findings, orders, nil
}

// judgeOne is stricter than marking one order, since a file may be old: a row that names
// an earlier attempt changes nothing, and after a retry a failure must name its attempt.
func judgeOne(o *Order, r PaymentResult) (changes bool, fault error) {
	switch {
	case o.Kind != config.Cash:
		return false, message.New("run:no_cash", "order %s is no cash, so nobody pays it", o.ID)
	case o.Test:
		return false, message.New("run:test_cash", "order %s is from a test campaign, whose cash is never paid", o.ID)
	case o.checkPayer() != nil:
		return false, message.New("run:wechat", "order %s is paid through WeChat Pay, which alone reports its outcome", o.ID)
	case r.Attempt > o.Attempt:
		return false, message.New("run:future_attempt", "order %s is only at attempt %d, not %d", o.ID, o.Attempt, r.Attempt)
	case r.Paid:
		return judgePaid(o, r)
	}
	return judgeFailed(o, r)
}

func judgePaid(o *Order, r PaymentResult) (changes bool, fault error) {
	switch reference := o.lastEvent().Detail; {
	case o.Status == tables.Paid && reference == r.Detail:
		return false, nil
	case o.Status == tables.Paid:
		return false, message.New("run:other_reference", "order %s was paid already, under the reference %q; check that it was not paid twice", o.ID, reference)
	case o.Status == tables.Cancelled:
		return false, message.New("run:cancelled", "order %s is cancelled, so it cannot be paid", o.ID)
	case r.Attempt != 0 && r.Attempt < o.Attempt:
		return false, message.New("run:old_attempt",
			"attempt %d of order %s is on record as unpaid, and the order is at attempt %d; if that money was sent after all, stop the new payment and mark the order itself paid", r.Attempt, o.ID, o.Attempt)
	}
	return true, nil
}

func judgeFailed(o *Order, r PaymentResult) (changes bool, fault error) {
	hasFailed := slices.ContainsFunc(o.Events, func(e tables.Event) bool { return e.Type == tables.AwardFailed && e.Attempt == o.Attempt })
	switch _, allowed := Allowed(o.Status, tables.AwardFailed); {
	case hasFailed || r.Attempt != 0 && r.Attempt < o.Attempt:
		return false, nil
	case o.Status == tables.Paid:
		return false, message.New("run:paid_not_failed", "order %s is on record as paid, under the reference %q, so it cannot fail", o.ID, o.lastEvent().Detail)
	case !allowed:
		return false, message.New("run:closed", "order %s has expired or was cancelled, so it cannot fail", o.ID)
	case r.Attempt == 0 && o.Attempt > 1:
		return false, message.New("run:which_attempt", "order %s is at attempt %d; give the attempt that failed, in a column named attempt", o.ID, o.Attempt)
	}
	return true, nil
}

// addContext adds what a person needs to review the findings.
func addContext(ctx context.Context, tx *sqldb.Tx, findings []Finding, awards []*tables.Award) error {
	blocked, err := blockedAmong(ctx, tx, awards)
	if err != nil {
		return err
	}
	entries, err := lastRuns(ctx, tx, awards)
	if err != nil {
		return err
	}
	runs, byAward, byCampaign := map[string]string{}, map[string]config.Currency{}, map[string]config.Currency{}
	for _, award := range awards {
		if award.Kind != config.Cash {
			continue
		}
		if _, known := byCampaign[award.Campaign]; !known {
			if byCampaign[award.Campaign], err = currencyOf(ctx, tx, award.Campaign); err != nil {
				return err
			}
		}
		if byAward[award.ID] = byCampaign[award.Campaign]; entries[award.ID].Attempt == award.Attempt {
			runs[award.ID] = entries[award.ID].Run
		}
	}
	for i := range findings {
		f := &findings[i]
		f.Currency, f.Blocked, f.Run = byAward[f.Award], blocked[f.Player], runs[f.Award]
	}
	return nil
}
