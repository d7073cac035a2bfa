package audit

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/lottery/internal/books"
	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// checkOrders replays each order's events through the allowed moves, and then
// meets its award. So nothing is paid twice, or redeemed twice without an undo.
func (a *auditor) checkOrders(ctx context.Context) error {
	type step struct {
		tables.Event
		IsAward bool          `db:"is_award"`
		Payout  config.Payout `db:"payout"`
	}
	var last tables.Event
	var cancelled bool
	return each(ctx, a, `
		SELECT award, 0 AS is_award, seq, type, status, attempt, '' AS payout FROM events
		UNION ALL SELECT id, 1, 0, '', status, attempt, payout FROM awards ORDER BY award, is_award, seq`,
		func(s step) {
			if s.Award != last.Award {
				last, cancelled = tables.Event{Award: s.Award}, false
			}
			switch {
			case s.IsAward && (s.Status != last.Status || s.Attempt != last.Attempt):
				a.fault("order", "award %s is %s at attempt %d, but its events leave it %q at attempt %d", s.Award, s.Status, s.Attempt, last.Status, last.Attempt)
			case s.IsAward && cancelled && s.Status == tables.Paid && s.Payout != config.PayoutWeChat:
				a.fault("order", "award %s was paid after its cancellation, which only WeChat Pay can report", s.Award)
			case !s.IsAward && !follows(last, s.Event):
				a.fault("order", "event %d of award %s, of type %s, cannot follow event %d, which left the award %q", s.Seq, s.Award, s.Type, last.Seq, last.Status)
			}
			last, cancelled = s.Event, cancelled || s.Status == tables.Cancelled
		})
}

func follows(last, next tables.Event) bool {
	to, ok := orders.Allowed(last.Status, next.Type)
	if last.Seq == 0 {
		to, ok = tables.Won, next.Type == tables.AwardWon
	}
	return ok && to == next.Status && next.Seq == last.Seq+1
}

func (a *auditor) checkBooks(ctx context.Context) error {
	for _, id := range slices.Sorted(maps.Keys(a.current)) {
		b, err := books.Read(ctx, a.tx, a.current[id], time.Time{}) // the time bears only on coupons
		if err != nil {
			return err
		}
		if !b.Balanced {
			a.fault("books", "the parts of campaign %q miss its budget of %d by %d", id, b.Total.Budget, b.Total.Gap())
		}
	}
	return nil
}
