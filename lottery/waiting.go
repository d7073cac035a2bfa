package lottery

import (
	"context"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// ParkedBills counts the WeChat Pay bills that wait for a person.
func (l *Ledger) ParkedBills(ctx context.Context) (count int64, err error) {
	err = l.db.GetContext(ctx, &count, "SELECT COUNT(*) FROM bills WHERE due_at > 0 AND parked <> ''")
	return count, err
}

// FlaggedBills counts the WeChat Pay bills of each flag, but for those that are acknowledged.
func (l *Ledger) FlaggedBills(ctx context.Context) (map[string]int64, error) {
	type group struct {
		Flag  string `db:"flag"`
		Count int64  `db:"n"`
	}
	counts := map[string]int64{string(tables.Stalled): 0, string(tables.OverQuota): 0, string(tables.PaidLate): 0, string(tables.PaidTwice): 0}
	return counts, sqldb.Each(ctx, l.db, func(g group) error {
		counts[g.Flag] = g.Count
		return nil
	}, "SELECT flag, COUNT(*) AS n FROM bills WHERE flag > '' AND acknowledged_by = '' GROUP BY flag")
}

// OldestCash returns when a campaign's oldest cash in a status was won, or the zero time if there is none.
func (l *Ledger) OldestCash(ctx context.Context, campaign, status string) (time.Time, error) {
	var wonAt []rules.Millis
	err := l.db.SelectContext(ctx, &wonAt, "SELECT won_at FROM awards WHERE id = (SELECT MIN(id) FROM awards WHERE kind = 'cash' AND status = ? AND campaign = ?)", status, campaign)
	if len(wonAt) == 0 {
		return time.Time{}, err
	}
	return wonAt[0].Time(), err
}
