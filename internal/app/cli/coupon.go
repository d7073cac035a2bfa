package cli

import (
	"cmp"

	"github.com/redrain/redrain/admin"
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
	return ask(e, c.till(""), (*admin.Desk).Coupon, admin.Code{Code: c.Code}, describeCoupon)
}

type couponRedeemCommand struct {
	couponFlags
	recordFlags
}

func (c *couponRedeemCommand) Run(e *env) error {
	return ask(e, c.till(c.By), (*admin.Desk).Redeem, admin.Redemption{Code: c.Code, Note: c.Note}, describeCoupon)
}

type couponUndoCommand struct {
	couponFlags
	recordFlags
}

func (c *couponUndoCommand) Run(e *env) error {
	return ask(e, c.till(c.By), (*admin.Desk).Unredeem, admin.Redemption{Code: c.Code, Note: c.Note}, describeCoupon)
}

func (c *couponFlags) till(by string) admin.Actor {
	actor := owner()
	actor.Name, actor.Merchant = cmp.Or(by, actor.Name), c.Merchant
	return actor
}

func describeCoupon(t *text, c admin.Coupon) {
	t.line("%s is %s: %s (%s/%s), won by %q at %s.", c.Code, c.Status, c.Name, c.Campaign, c.Prize, c.User, moment(c.WonAt))
	if c.ExpiresAt != nil {
		t.line("Valid until %s.", moment(*c.ExpiresAt))
	}
	for _, r := range c.History {
		t.line("  %s\t%s\tby %q\t%q", moment(r.At), r.Action, r.By, r.Note)
	}
}
