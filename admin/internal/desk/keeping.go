package desk

import (
	"cmp"
	"context"
	"regexp"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery"
)

// Restoration describes a copy of the database that has come back.
type Restoration struct {
	// CopiedAt must not be later than the truth.
	CopiedAt time.Time
}

// AfterRestore brings a database that has gone back in time to a standstill, as
// [lottery.Ledger.AfterRestore] does. It also signs everyone out, since sessions
// that had ended are back.
func (d *Desk) AfterRestore(ctx context.Context, actor Actor, in Restoration) (standstill lottery.Standstill, err error) {
	err = d.record(ctx, actor, deed{controlAccess, "store.restore", ""}, func() (effect, error) {
		if standstill, err = d.ledger.AfterRestore(ctx, actor.Name, in.CopiedAt); err != nil {
			return effect{}, err
		}
		return effect{true, nil, standstill}, d.db.Write(ctx, func(tx *sqldb.Tx) error {
			_, err := tx.ExecContext(ctx, "DELETE FROM admin_passes")
			return err
		})
	})
	return standstill, err
}

// Verdict is what WeChat Pay's statement says of an order in doubt.
type Verdict struct {
	Ref
	Unpaid   bool   `json:"unpaid,omitempty" doc:"No bill of it was paid, and none is open."`
	Bill     string `json:"bill,omitempty" doc:"Instead: the merchant's number of the bill that was paid."`
	Transfer string `json:"transfer,omitempty" doc:"With bill: WeChat Pay's number of that transfer."`
}

// transferForm is that of WeChat Pay's own numbers.
var transferForm = regexp.MustCompile(`^[0-9A-Za-z]{1,64}$`)

func (v Verdict) check() error {
	switch {
	case v.Unpaid == (v.Bill != "") || v.Unpaid && v.Transfer != "":
		return invalid("bill", "must be given with its transfer, or else unpaid alone")
	case !v.Unpaid && !transferForm.MatchString(v.Transfer):
		return invalid("transfer", "must be WeChat Pay's number of the transfer: up to 64 letters and digits")
	}
	return nil
}

// Vouch ends a doubt that WeChat Pay cannot. A wrong verdict of unpaid lets the order be paid twice.
func (d *Desk) Vouch(ctx context.Context, actor Actor, in Verdict) (OrderHistory, error) {
	if err := cmp.Or(actor.require(operate), in.check()); err != nil {
		return OrderHistory{}, err
	}
	return d.settle(ctx, actor, deed{operate, "order.vouch", in.ID}, lottery.Instruction{Detail: in.Transfer},
		func(ctx context.Context, word lottery.Instruction) (lottery.Order, error) {
			if in.Unpaid {
				return d.ledger.VouchUnpaid(ctx, word)
			}
			return d.ledger.VouchPaid(ctx, word, in.Bill)
		})
}
