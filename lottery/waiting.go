package lottery

import (
	"context"
	"time"

	"github.com/redrain/redrain/lottery/internal/rules"
)

// ParkedBills counts the WeChat Pay bills that wait for a person.
func (l *Ledger) ParkedBills(ctx context.Context) (count int64, err error) {
	err = l.db.GetContext(ctx, &count, "SELECT COUNT(*) FROM bills WHERE due_at > 0 AND parked <> ''")
	return count, err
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
