package cli

import (
	"cmp"
	"context"

	"github.com/redrain/redrain/admin"
)

const exampleCode = "7K3M-Q9XD-2HVB"

type couponFlags struct {
	Code     string `arg:"" help:"The code that the player shows."`
	Merchant string `placeholder:"ID" help:"Refuse the coupons of other merchants."`
}

type storeFlag struct {
	Store string `placeholder:"SET/POI" help:"The store at which the code is shown."`
}

type redemptionFlags struct {
	couponFlags
	By   string `placeholder:"NAME" help:"Who does it, for the record; your user name by default."`
	Note string `placeholder:"TEXT" help:"A remark for the record."`
}

func (f *redemptionFlags) run(e *env, store string, method func(*admin.Desk, context.Context, admin.Actor, admin.Redemption) (admin.Coupon, error)) error {
	e.actor.Name, e.actor.Merchant = cmp.Or(f.By, e.actor.Name), f.Merchant
	return ask(e, method, admin.Redemption{Code: f.Code, Note: f.Note, Store: store}, describeCoupon)
}

type couponShowCommand struct {
	couponFlags
	storeFlag
}

func (*couponShowCommand) Help() string { return examples("coupon show " + exampleCode) }

func (c *couponShowCommand) Run(e *env) error {
	e.actor.Merchant = c.Merchant
	return ask(e, (*admin.Desk).Coupon, admin.Code{Code: c.Code, Store: c.Store}, describeCoupon)
}

type couponRedeemCommand struct {
	redemptionFlags
	storeFlag
}

func (*couponRedeemCommand) Help() string {
	return examples("coupon redeem " + exampleCode + " --merchant cafe --store cafes/102 --by till-1")
}

func (c *couponRedeemCommand) Run(e *env) error { return c.run(e, c.Store, (*admin.Desk).Redeem) }

type couponUndoCommand struct{ redemptionFlags }

func (*couponUndoCommand) Help() string {
	return examples("coupon undo " + exampleCode + ` --note "scanned by mistake"`)
}

func (c *couponUndoCommand) Run(e *env) error { return c.run(e, "", (*admin.Desk).Unredeem) }

func describeCoupon(t *text, c admin.Coupon) {
	t.line("%s is %s: %s (%s/%s), won by %q at %s.", c.Code, c.Status, c.Name, c.Campaign, c.Prize, c.User, moment(c.WonAt))
	describeAwardTerms(t, c.Test, c.RedeemAt)
	if c.ExpiresAt != nil {
		t.line("Valid until %s.", moment(*c.ExpiresAt))
	}
	for _, r := range c.History {
		t.line("  %s\t%s\tby %q\t%q%s", moment(r.At), r.Action, r.By, r.Note, remarks("store", r.Store))
	}
}
