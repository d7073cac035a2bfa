package lottery

import (
	"context"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
	"github.com/redrain/redrain/lottery/internal/wechat/payer"
)

// Standstill is how a ledger is left after a restore.
type Standstill struct {
	Epoch  int64    `json:"epoch"`
	Paused []string `json:"paused"`
	// PausedBefore and HeldBefore had a reason of their own, which may still stand.
	PausedBefore []string `json:"paused_before"`
	HeldBefore   bool     `json:"held_before"`
	// InDoubt counts the orders that WeChat Pay is to be asked about.
	InDoubt int64 `json:"in_doubt"`
}

// AfterRestore is for a database that has gone back in time. In one
// transaction it pauses every campaign, holds all payouts, starts an epoch,
// and puts in doubt each award that WeChat Pay may have paid since copiedAt.
func (l *Ledger) AfterRestore(ctx context.Context, actor string, copiedAt time.Time) (s Standstill, err error) {
	change := orders.Change{Actor: actor, Detail: "the database was restored", At: l.now()}
	now := rules.MillisOf(change.At)
	err = l.change(ctx, func(tx *sqldb.Tx) (err error) {
		if s.Epoch, err = startEpoch(ctx, tx, now); err != nil {
			return err
		}
		s.PausedBefore = []string{}
		if err = tx.SelectContext(ctx, &s.PausedBefore, "SELECT campaign FROM pauses WHERE task = '' ORDER BY campaign"); err != nil {
			return err
		}
		if s.Paused, err = pauseAll(ctx, tx, now); err != nil {
			return err
		}
		newlyHeld, err := orders.SetHold(ctx, tx, "", true, change)
		if err != nil {
			return err
		}
		s.HeldBefore = !newlyHeld
		s.InDoubt, err = payer.RaiseDoubts(ctx, tx, rules.MillisOf(copiedAt), now)
		return err
	})
	return s, err
}

func pauseAll(ctx context.Context, tx *sqldb.Tx, now rules.Millis) ([]string, error) {
	campaigns := []string{}
	if err := tx.SelectContext(ctx, &campaigns, "SELECT DISTINCT campaign FROM publications ORDER BY campaign"); err != nil {
		return nil, err
	}
	pauses := make([]tables.Pause, len(campaigns))
	for i, campaign := range campaigns {
		pauses[i] = tables.Pause{Campaign: campaign, PausedAt: now}
	}
	return campaigns, tables.Pauses.Upsert(ctx, tx, pauses...)
}

// InDoubt counts the orders that WeChat Pay may have paid without the ledger's knowing.
func (l *Ledger) InDoubt(ctx context.Context) (count int64, err error) {
	err = l.db.GetContext(ctx, &count, "SELECT COUNT(*) FROM doubts")
	return count, err
}

// VouchPaid ends an order's doubt on the word of a person who has found one of
// its bills as paid in WeChat Pay's statement. The detail is the transfer's number.
func (l *Ledger) VouchPaid(ctx context.Context, in Instruction, bill string) (Order, error) {
	return l.vouch(ctx, in, func(ctx context.Context, tx *sqldb.Tx, award *tables.Award, change orders.Change) error {
		return payer.VouchPaid(ctx, tx, award, bill, change)
	})
}

// VouchUnpaid ends an order's doubt on the word that the statement has none of its bills.
func (l *Ledger) VouchUnpaid(ctx context.Context, in Instruction) (Order, error) {
	return l.vouch(ctx, in, payer.VouchUnpaid)
}

func (l *Ledger) vouch(ctx context.Context, in Instruction, record func(context.Context, *sqldb.Tx, *tables.Award, orders.Change) error) (Order, error) {
	return orders.Edit(ctx, l.db, in.Award, func(tx *sqldb.Tx, o *Order) error {
		if err := orders.CheckVouch(o); err != nil {
			return err
		}
		return record(ctx, tx, &o.Award, orders.Change{Actor: in.Actor, Detail: in.Detail, At: l.now()})
	})
}
