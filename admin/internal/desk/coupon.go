package desk

import (
	"cmp"
	"context"
	"time"

	"github.com/redrain/redrain/lottery"
)

// Coupon is a coupon as operators and tills see it.
type Coupon struct {
	Award     string         `json:"award"`
	Code      string         `json:"code"`
	Status    string         `json:"status"`
	User      string         `json:"user"`
	Campaign  string         `json:"campaign"`
	Prize     string         `json:"prize"`
	Name      string         `json:"name"`
	Merchant  string         `json:"merchant"`
	WonAt     time.Time      `json:"won_at"`
	ExpiresAt *time.Time     `json:"expires_at"`
	History   []CouponRecord `json:"history"`
}

// CouponRecord is one redemption, or the undoing of one.
type CouponRecord struct {
	Action string    `json:"action"` // "redeem" or "undo"
	By     string    `json:"by"`
	Note   string    `json:"note"`
	At     time.Time `json:"at"`
}

// Code is a code that a player shows.
type Code struct {
	Code string `json:"code"`
}

// Redemption is a code to use, or to make usable again.
type Redemption struct {
	Code string `json:"code"`
	Note string `json:"note,omitempty" doc:"A remark for the record, such as a receipt's number."`
}

// Coupon looks a code up. An actor with a merchant finds only that merchant's.
func (d *Desk) Coupon(ctx context.Context, actor Actor, in Code) (Coupon, error) {
	if err := actor.require(checkCoupons); err != nil {
		return Coupon{}, err
	}
	coupon, err := d.ledger.Coupon(ctx, lottery.Till{Code: in.Code, Merchant: actor.Merchant})
	return describeCoupon(coupon), err
}

// Redeem uses a coupon. Of any number who try at once, one succeeds.
func (d *Desk) Redeem(ctx context.Context, actor Actor, in Redemption) (Coupon, error) {
	return d.moveCoupon(ctx, actor, in, deed{need: redeemCoupons, action: "coupon.redeem"}, "won", d.ledger.Redeem)
}

// Unredeem takes a redemption back.
func (d *Desk) Unredeem(ctx context.Context, actor Actor, in Redemption) (Coupon, error) {
	return d.moveCoupon(ctx, actor, in, deed{need: operate, action: "coupon.undo"}, "redeemed", d.ledger.Unredeem)
}

// moveCoupon records the award and not its code, which is worth money.
func (d *Desk) moveCoupon(ctx context.Context, actor Actor, in Redemption, what deed, from string,
	move func(context.Context, lottery.Till) (lottery.Coupon, error),
) (Coupon, error) {
	if err := cmp.Or(actor.require(what.need), checkRemark("note", in.Note)); err != nil {
		return Coupon{}, err
	}
	till := lottery.Till{Code: in.Code, Actor: actor.Name, Note: in.Note, Merchant: actor.Merchant}
	coupon, err := d.ledger.Coupon(ctx, till)
	if err != nil {
		return Coupon{}, err
	}
	what.subject = coupon.ID
	err = d.record(ctx, actor, what, func() (effect, error) {
		coupon, err = move(ctx, till)
		return effect{true, orderState{Status: from}, orderState{Status: string(coupon.Status), Detail: in.Note}}, err
	})
	return describeCoupon(coupon), err
}

func describeCoupon(c lottery.Coupon) Coupon {
	out := Coupon{c.ID, c.Code, string(c.Status), c.Player, c.Campaign, c.Prize, c.Name, c.Merchant, c.WonAt.Time(), nil, []CouponRecord{}}
	if c.ExpiresAt != 0 {
		out.ExpiresAt = new(c.ExpiresAt.Time())
	}
	for _, r := range c.History {
		record := CouponRecord{"redeem", r.Actor, r.Detail, r.HappenedAt.Time()}
		if r.Status == "won" {
			record.Action = "undo"
		}
		out.History = append(out.History, record)
	}
	return out
}
