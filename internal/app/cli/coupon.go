package cli

import (
	"cmp"
	"context"
	"time"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/lottery"
)

type couponFlags struct {
	Code     string `arg:"" help:"The code that the player shows."`
	Merchant string `placeholder:"ID" help:"Refuse the coupons of other merchants."`
}

type recordFlags struct {
	By   string `placeholder:"NAME" help:"Who does it, for the record; your user name by default."`
	Note string `placeholder:"TEXT" help:"A remark for the record."`
}

type couponShowCommand struct{ couponFlags }

func (c *couponShowCommand) Run(e *env) error {
	return c.run(e, recordFlags{}, (*lottery.Ledger).Coupon)
}

type couponRedeemCommand struct {
	couponFlags
	recordFlags
}

func (c *couponRedeemCommand) Run(e *env) error {
	return c.run(e, c.recordFlags, (*lottery.Ledger).Redeem)
}

type couponUndoCommand struct {
	couponFlags
	recordFlags
}

func (c *couponUndoCommand) Run(e *env) error {
	return c.run(e, c.recordFlags, (*lottery.Ledger).Unredeem)
}

func (c *couponFlags) run(e *env, record recordFlags, act func(*lottery.Ledger, context.Context, lottery.Till) (lottery.Coupon, error)) error {
	stores, err := e.openExisting()
	if err != nil {
		return err
	}
	coupon, err := act(stores.Ledger, e.ctx, lottery.Till{Code: c.Code, Merchant: c.Merchant, Actor: cmp.Or(record.By, actor()), Note: record.Note})
	if err != nil {
		return err
	}
	shown := admin.DescribeCoupon(coupon)
	return e.print(shown, func(t *text) {
		t.line("%s is %s: %s (%s/%s), won by %q at %s.", shown.Code, shown.Status, shown.Name, shown.Campaign, shown.Prize,
			shown.User, shown.WonAt.Format(time.RFC3339))
		if shown.ExpiresAt != nil {
			t.line("Valid until %s.", shown.ExpiresAt.Format(time.RFC3339))
		}
		for _, r := range shown.History {
			t.line("  %s\t%s\tby %q\t%q", r.At.Format(time.RFC3339), r.Action, r.By, r.Note)
		}
	})
}
