package payout

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
	"github.com/redrain/redrain/lottery/internal/wechat"
)

// Service answers operators' questions about WeChat Pay, and needs no merchant's settings. Its methods are part of lottery.Ledger.
type Service struct {
	db  *sqldb.DB
	now func() time.Time
}

// NewService returns the service of a ledger.
func NewService(db *sqldb.DB, now func() time.Time) Service {
	return Service{db, now}
}

// WeChatLimits are the most that the merchant may transfer, in fen.
type WeChatLimits struct {
	TransferFen int64
	// DailyFen holds for all transfers of one day in Zone, and UserDailyFen for those to one user.
	DailyFen, UserDailyFen int64
	Zone                   *time.Location
}

// WeChatLimits returns those in the settings of the server that started last, so
// that a process needs no settings of its own. Until one has, they are WeChat Pay's defaults.
func (s *Service) WeChatLimits(ctx context.Context) (WeChatLimits, error) {
	row := tables.WeChatLimit{TransferFen: wechat.DefaultTransferFen, DailyFen: wechat.DefaultDailyFen, UserDailyFen: wechat.DefaultUserDailyFen}
	if err := s.db.GetContext(ctx, &row, tables.WeChatLimits.Select()); err != nil && !errors.Is(err, sql.ErrNoRows) {
		return WeChatLimits{}, err
	}
	return WeChatLimits{row.TransferFen, row.DailyFen, row.UserDailyFen, wechat.QuotaZone}, nil
}

// ParkedBills counts the WeChat Pay bills that wait for a person.
func (s *Service) ParkedBills(ctx context.Context) (int64, error) {
	return tables.Get[int64](ctx, s.db, "SELECT COUNT(*) FROM bills WHERE due_at > 0 AND parked <> ''")
}

// FlaggedBills counts the WeChat Pay bills of each flag, but for those that are acknowledged.
func (s *Service) FlaggedBills(ctx context.Context) (map[string]int64, error) {
	type group struct {
		Flag  string `db:"flag"`
		Count int64  `db:"n"`
	}
	counts := map[string]int64{string(tables.Stalled): 0, string(tables.OverQuota): 0, string(tables.PaidLate): 0, string(tables.PaidTwice): 0}
	return counts, tables.Each(ctx, s.db, func(g group) { counts[g.Flag] = g.Count },
		"SELECT flag, COUNT(*) AS n FROM bills WHERE flag > '' AND acknowledged_by = '' GROUP BY flag")
}

// InDoubt counts the orders that WeChat Pay may have paid without the ledger's knowing.
func (s *Service) InDoubt(ctx context.Context) (int64, error) { return countInDoubt(ctx, s.db) }

// VouchPaid reconciles an order in doubt by hand: a person has found one of its bills
// as paid in WeChat Pay's statement. The detail is the transfer's number.
func (s *Service) VouchPaid(ctx context.Context, in orders.Instruction, bill string) (orders.Order, error) {
	return s.vouch(ctx, in, func(tx *sqldb.Tx, award *tables.Award, change orders.Change) error {
		return recordPaid(ctx, tx, award, bill, change)
	})
}

// VouchUnpaid reconciles an order in doubt by hand: the statement has none of its bills.
func (s *Service) VouchUnpaid(ctx context.Context, in orders.Instruction) (orders.Order, error) {
	return s.vouch(ctx, in, func(tx *sqldb.Tx, award *tables.Award, change orders.Change) error {
		return recordUnpaid(ctx, tx, award, change)
	})
}

func (s *Service) vouch(ctx context.Context, in orders.Instruction, record func(*sqldb.Tx, *tables.Award, orders.Change) error) (orders.Order, error) {
	return orders.Edit(ctx, s.db, in.Award, func(tx *sqldb.Tx, o *orders.Order) error {
		if err := orders.CheckVouch(o); err != nil {
			return err
		}
		if err := tables.Reconciliations.Delete(ctx, tx, tables.Reconciliation{Award: o.ID}); err != nil {
			return err
		}
		return record(tx, &o.Award, orders.Change{Actor: in.Actor, Detail: in.Detail, At: s.now()})
	})
}

// maxVouchedAttempts keeps a mistyped number from writing millions of events.
const maxVouchedAttempts = 100

func recordUnpaid(ctx context.Context, tx *sqldb.Tx, award *tables.Award, change orders.Change) error {
	if award.Status != tables.Paying {
		return nil
	}
	bill, err := currentBill(ctx, tx, award)
	if err != nil || !forgettable(bill.CreatedAt, change.At) {
		return err // WeChat can still tell how this one ends
	}
	change.Detail = "the bill is not on the statement"
	if err := void(ctx, tx, award, bill, change); err != nil || bill.CancelActor == "" {
		return err
	}
	return orders.Move(ctx, tx, tables.AwardCancelled, orders.Change{Actor: bill.CancelActor, Detail: bill.CancelReason, At: change.At}, award)
}

func recordPaid(ctx context.Context, tx *sqldb.Tx, award *tables.Award, number string, change orders.Change) error {
	_, attempt, _ := tables.SplitBillNumber(number)
	if first := firstUnknownAttempt(award); number != tables.BillNumber(award.ID, attempt) || attempt < first || attempt >= first+maxVouchedAttempts {
		return rules.RefuseWith(rules.Invalid, message.New("ledger:other_bill",
			"bill %.40q cannot have paid this order; the first that can is %s", number, tables.BillNumber(award.ID, first)))
	}
	bill := tables.Bill{Award: award.ID, Attempt: attempt, Number: number, CreatedAt: rules.MillisOf(change.At)}
	err := catchUp(ctx, tx, award, attempt, change)
	if err == nil && award.Status == tables.Paying {
		bill, err = currentBill(ctx, tx, award)
	}
	if err != nil {
		return err
	}
	bill.State, bill.TransferNo = tables.BillSucceeded, change.Detail
	if err := tables.Bills.Upsert(ctx, tx, withoutWork(bill)); err != nil {
		return err
	}
	return orders.Move(ctx, tx, tables.AwardPaid, change, award)
}
