package tables

import (
	"context"
	"strconv"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/rules"
)

// BillState is what WeChat last reported of a bill, in its own spelling.
type BillState string

// The states of a bill.
const (
	BillAccepted     BillState = "ACCEPTED"
	BillProcessing   BillState = "PROCESSING"
	BillWaiting      BillState = "WAIT_USER_CONFIRM"
	BillTransferring BillState = "TRANSFERING" //nolint:misspell // WeChat's spelling
	BillCancelling   BillState = "CANCELING"
	BillSucceeded    BillState = "SUCCESS"
	BillFailed       BillState = "FAIL"
	BillCancelled    BillState = "CANCELLED"

	// BillUnknown is ours: WeChat has not said that it has the bill.
	BillUnknown BillState = "UNKNOWN"
	// BillVoid is ours: an operator has ended a bill of which WeChat knows nothing.
	BillVoid BillState = "VOID"
)

// Open reports whether money may still move.
func (s BillState) Open() bool {
	return s != BillSucceeded && s != BillFailed && s != BillCancelled && s != BillVoid
}

// BillFlag says what is unusual about a bill, or is empty. Clients depend on these spellings.
type BillFlag string

// The flags. The first two pass by themselves. The others stay for good.
const (
	// Stalled is a bill that WeChat has long not offered to its winner, or not answered for.
	Stalled BillFlag = "stalled"
	// OverQuota is a bill that a daily quota has refused. It is sent again the next day.
	OverQuota BillFlag = "over_quota"
	// PaidLate is a bill that paid its order after the ledger had closed it as unpaid.
	PaidLate BillFlag = "paid_late"
	// PaidTwice is a bill that succeeded when another had paid its order already.
	PaidTwice BillFlag = "paid_twice"
)

// Bill is the WeChat Pay transfer of one attempt of an order.
type Bill struct {
	Award   string `db:"award,key"`
	Attempt int64  `db:"attempt,key"`
	// Number and Body are fixed before the first send.
	Number string `db:"number"`
	Body   string `db:"body" json:"-"`

	State      BillState `db:"state"`
	TransferNo string    `db:"transfer_no"`
	// Package lets the winner confirm, and is for them alone.
	Package    string `db:"package_info" json:"-"`
	FailReason string `db:"fail_reason"`

	// Parked, unless empty, is why the bill is not sent again until a person retries it.
	Parked string `db:"parked"`
	// CancelActor, unless empty, has asked to cancel the order.
	CancelActor  string `db:"cancel_actor"`
	CancelReason string `db:"cancel_reason"`

	Flag BillFlag `db:"flag"`
	// AcknowledgedBy, unless empty, has dealt with a payment that is flagged.
	AcknowledgedBy     string `db:"acknowledged_by"`
	AcknowledgedReason string `db:"acknowledged_reason"`

	CreatedAt rules.Millis `db:"created_at"`
	// SentAt is the last send before WeChat said that it has the bill.
	SentAt      rules.Millis `db:"sent_at"`
	CheckedAt   rules.Millis `db:"checked_at"`
	DueAt       rules.Millis `db:"due_at"`
	LeasedUntil rules.Millis `db:"leased_until"`
	// Failures counts the leases in a row that ended in an error.
	Failures  int64  `db:"failures"`
	LastError string `db:"last_error"`
}

// BillNumber uses no counter, so a restored backup finds its old
// bills at WeChat instead of paying again.
func BillNumber(award string, attempt int64) string { return award + strconv.FormatInt(attempt, 10) }

// SplitBillNumber undoes BillNumber.
func SplitBillNumber(number string) (award string, attempt int64, ok bool) {
	const idLength = 26
	if len(number) <= idLength {
		return "", 0, false
	}
	attempt, err := strconv.ParseInt(number[idLength:], 10, 64)
	return number[:idLength], attempt, err == nil
}

// Reconciliation is due when WeChat may have bills of an award that a restore has lost, or may have paid one and forgotten it.
// Until it is done the order is in doubt: it gets no new bill, and neither expires nor takes instructions.
type Reconciliation struct {
	Award     string       `db:"award,key"`
	LostFrom  rules.Millis `db:"lost_from"`
	LostUntil rules.Millis `db:"lost_until"`
	DueAt     rules.Millis `db:"due_at"`
	// Problem is why the last try to end it failed.
	Problem string `db:"problem"`
}

// InDoubt reports whether an award awaits a Reconciliation.
func InDoubt(ctx context.Context, tx *sqldb.Tx, award string) (bool, error) {
	_, found, err := First(Reconciliations.Find(ctx, tx, Reconciliation{Award: award}))
	return found, err
}

// WeChatLimit is the ledger's copy of the merchant's limits, for processes that have no settings.
type WeChatLimit struct {
	ID           int   `db:"id,key"`
	TransferFen  int64 `db:"transfer_fen"`
	DailyFen     int64 `db:"daily_fen"`
	UserDailyFen int64 `db:"user_daily_fen"`
}
