package orders

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/ids"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// maxWaitingCounted bounds the work of counting one campaign's waiting cash.
const maxWaitingCounted = 10 * MaxRunOrders

// Parts of queries about an award a, and its entry e in a run.
const (
	ofRun     = " FROM payout_run_entries e JOIN awards a ON a.id = e.award WHERE e.run = ?"
	isBlocked = "EXISTS (SELECT 1 FROM players p WHERE p.player = a.player AND p.blocked_at > 0)"
	// obstacle says what keeps waiting cash out of a run, or is empty. It takes the result of overdueFrom.
	obstacle = "CASE WHEN a.expires_at <= ? THEN 'overdue' WHEN " + isBlocked + " THEN 'blocked' ELSE '' END"
	// Without an undo, an order leaves an attempt that was in a run only by failing.
	outcome = `CASE WHEN e.undone THEN 'undone' WHEN a.attempt > e.attempt THEN 'failed'
		WHEN a.status = 'paying' THEN 'paying' WHEN a.status = 'paid' THEN 'paid' ELSE 'failed' END`
)

// overdueFrom returns the latest deadline that has passed, which is none while a hold defers expiry.
func overdueFrom(holds Holds, campaign string, now time.Time) rules.Millis {
	if holds.DefersExpiry(campaign, now) {
		return 0
	}
	return rules.MillisOf(now)
}

// Sum counts orders and their cash.
type Sum struct {
	Orders      int64 `db:"orders"`
	AmountMinor int64 `db:"amount"`
}

func (s *Sum) add(other Sum) {
	s.Orders += other.Orders
	s.AmountMinor += other.AmountMinor
}

func sumOf(awards []*tables.Award) (sum Sum) {
	for _, award := range awards {
		sum.add(Sum{1, award.AmountMinor})
	}
	return sum
}

// WaitingCash is what one campaign has to pay by hand, and is in no run.
type WaitingCash struct {
	Campaign string
	Currency config.Currency
	// Payable is what runs would take. The others are left out.
	Payable, Blocked, Overdue Sum
	// FirstExpiry is the earliest deadline among the payable.
	FirstExpiry time.Time
	// Partial says that so much waits that only the oldest was counted.
	Partial bool
	Held    bool
}

// WaitingCash lists the campaigns that have cash to pay by hand, or with an id only that one.
func (s *Service) WaitingCash(ctx context.Context, campaign string) (all []WaitingCash, err error) {
	err = s.db.Read(ctx, func(tx *sqldb.Tx) error {
		holds, err := ReadHolds(ctx, tx)
		if err != nil {
			return err
		}
		terms, err := s.terms.OfCampaignsWith(ctx, tx, config.Cash, tables.Won, campaign)
		if err != nil {
			return err
		}
		maps.DeleteFunc(terms, func(_ string, h CampaignTerms) bool { return h.ShortestByHand == 0 })
		now := s.now()
		// Whether an order is overdue depends on its campaign's hold, so that is left to sumWaiting.
		groups, err := SumOldest[waitingGroup](ctx, tx, slices.Collect(maps.Keys(terms)), maxWaitingCounted, `
			SELECT campaign, class, late, COUNT(*) AS orders, SUM(amount) AS amount, MIN(expires_at) AS first_expiry FROM (
				SELECT campaign, CASE WHEN payout = ? THEN `+obstacle+` ELSE 'other' END AS class, expires_at <= ? AS late, amount, expires_at
				FROM awards a`+UseStatusIndex+`WHERE kind = ? AND status = ? AND %s
			) oldest GROUP BY campaign, class, late`, config.PayoutManual, 0, rules.MillisOf(now), config.Cash, tables.Won)
		byCampaign := map[string][]waitingGroup{}
		for _, group := range groups {
			byCampaign[group.Campaign] = append(byCampaign[group.Campaign], group)
		}
		for _, id := range slices.Sorted(maps.Keys(byCampaign)) {
			waiting, found := sumWaiting(terms[id].Current, byCampaign[id], holds.DefersExpiry(id, now))
			if !waiting.FirstExpiry.IsZero() {
				waiting.FirstExpiry = holds.ExpiryOf(id, waiting.FirstExpiry)
			}
			if waiting.Held = holds.Held(id); found {
				all = append(all, waiting)
			}
		}
		return err
	})
	return all, err
}

// waitingGroup is the waiting cash of one campaign that is alike.
type waitingGroup struct {
	Part
	AmountMinor int64        `db:"amount"`
	Class       string       `db:"class"`
	Late        bool         `db:"late"`
	FirstExpiry rules.Millis `db:"first_expiry"`
}

func sumWaiting(c *config.Campaign, groups []waitingGroup, deferred bool) (w WaitingCash, found bool) {
	w = WaitingCash{Campaign: c.ID, Currency: c.Currency}
	sums, counted := map[string]*Sum{"": &w.Payable, "blocked": &w.Blocked, "overdue": &w.Overdue}, int64(0)
	for _, g := range groups {
		if counted += g.Orders; g.Class == "other" {
			continue
		}
		if g.Late && !deferred {
			g.Class = "overdue"
		}
		if first := g.FirstExpiry.Time(); g.Class == "" && (w.FirstExpiry.IsZero() || first.Before(w.FirstExpiry)) {
			w.FirstExpiry = first
		}
		sums[g.Class].add(Sum{g.Orders, g.AmountMinor})
		found = true
	}
	w.Partial = counted == maxWaitingCounted
	for _, prize := range c.Prizes { // such cash may lie behind what was counted
		found = found || w.Partial && prize.Kind == config.Cash && prize.Payout == config.PayoutManual && !c.Test
	}
	return w, found
}

// PayoutRun is a run, and what has become of its orders.
type PayoutRun struct {
	tables.Run
	Paying, Paid, Failed, Undone Sum
	// Blocked is the part of Paying whose players have been blocked since.
	Blocked Sum
	// Retryable is the part of Failed that [Service.RetryPayoutRun] would take.
	Retryable Sum
}

// PayoutRun returns one run.
func (s *Service) PayoutRun(ctx context.Context, id string) (PayoutRun, error) {
	run, err := findRun(ctx, s.db, id)
	if err != nil {
		return PayoutRun{}, err
	}
	return sumRun(ctx, s.db, run)
}

// PayoutRuns returns a page of runs, of one campaign or with "" of all, newest first.
func (s *Service) PayoutRuns(ctx context.Context, campaign string, page Page) ([]PayoutRun, error) {
	rows, err := tables.Select[tables.Run](ctx, s.db, tables.Runs.Select()+" WHERE id < ? AND ? IN ('', campaign) ORDER BY id DESC LIMIT ?",
		cmp.Or(page.Before, ids.AfterAll), campaign, page.Limit)
	runs := make([]PayoutRun, len(rows))
	for i := 0; err == nil && i < len(rows); i++ {
		runs[i], err = sumRun(ctx, s.db, rows[i])
	}
	return runs, err
}

// RunOrder is one attempt of an order, as its run sees it.
type RunOrder struct {
	Award       string `db:"award"`
	Attempt     int64  `db:"attempt"`
	Player      string `db:"player"`
	Name        string `db:"name"`
	AmountMinor int64  `db:"amount"`
	// Outcome is paying, paid, failed or undone.
	Outcome string `db:"outcome"`
	// Detail is the payment's reference, or why it failed.
	Detail  string `db:"detail"`
	Blocked bool   `db:"blocked"`
	// Superseded says that the order has a later attempt.
	Superseded bool `db:"superseded"`
}

// PayoutRunOrders returns all orders of a run, oldest first.
func (s *Service) PayoutRunOrders(ctx context.Context, id string) ([]RunOrder, error) {
	return tables.Select[RunOrder](ctx, s.db, `
		SELECT e.award, e.attempt, a.player, a.name, a.amount, `+outcome+` AS outcome, `+isBlocked+` AS blocked, a.attempt > e.attempt AS superseded,
			COALESCE((SELECT detail FROM events v WHERE v.award = e.award AND v.attempt = e.attempt AND v.type IN (?, ?) ORDER BY seq DESC LIMIT 1), '') AS detail`+
		ofRun+" ORDER BY e.award", tables.AwardPaid, tables.AwardFailed, id)
}

func findRun(ctx context.Context, q sqlx.QueryerContext, id string) (tables.Run, error) {
	run, found, err := tables.First(tables.Select[tables.Run](ctx, q, tables.Runs.Select()+" WHERE id = ?", strings.ToValidUTF8(id, "?")))
	if err == nil && !found {
		return run, rules.RefuseWith(rules.NotFound, message.New("run:not_found", "there is no payout run %.60q", id))
	}
	return run, err
}

func sumRun(ctx context.Context, q sqlx.QueryerContext, row tables.Run) (PayoutRun, error) {
	type group struct {
		Sum
		Outcome   string `db:"outcome"`
		Blocked   bool   `db:"blocked"`
		Retryable bool   `db:"retryable"`
	}
	run := PayoutRun{Run: row}
	sums := map[string]*Sum{"paying": &run.Paying, "paid": &run.Paid, "failed": &run.Failed, "undone": &run.Undone}
	err := tables.Each(ctx, q, func(g group) {
		if sums[g.Outcome].add(g.Sum); g.Blocked && g.Outcome == "paying" {
			run.Blocked.add(g.Sum)
		}
		if g.Retryable {
			run.Retryable.add(g.Sum)
		}
	}, `SELECT `+outcome+` AS outcome, CASE WHEN a.status = 'paying' THEN `+isBlocked+` ELSE 0 END AS blocked,
		CASE WHEN a.status = 'failed' AND a.attempt = e.attempt THEN NOT `+isBlocked+` ELSE 0 END AS retryable,
		COUNT(*) AS orders, SUM(a.amount) AS amount`+ofRun+` GROUP BY outcome, blocked, retryable`, row.ID)
	return run, err
}
