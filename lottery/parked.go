package lottery

import "context"

// ParkedBills counts the WeChat Pay bills that wait for a person.
func (l *Ledger) ParkedBills(ctx context.Context) (count int64, err error) {
	err = l.db.GetContext(ctx, &count, "SELECT COUNT(*) FROM bills WHERE due_at > 0 AND parked <> ''")
	return count, err
}
