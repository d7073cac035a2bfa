package support

import (
	"cmp"
	"context"
	"time"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/audit"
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

// Code is a code that a player shows. It goes in a request's body, since it may
// hold any text and should stay out of proxies' logs.
type Code struct {
	Code string `json:"code"`
}

// Redemption is a code to use, or to make usable again.
type Redemption struct {
	Code string `json:"code"`
	Note string `json:"note,omitempty" doc:"A remark for the record, such as a receipt's number."`
}

var lookUpCoupon = action.Route("POST /coupons/lookup", action.CheckCoupons, "Look a code up, and change nothing")

// Coupon looks a code up. An actor with a merchant finds only that merchant's.
func (s *Service) Coupon(ctx context.Context, actor action.Actor, in Code) (Coupon, error) {
	if err := lookUpCoupon.Check(actor); err != nil {
		return Coupon{}, err
	}
	coupon, err := s.ledger.Coupon(ctx, lottery.Till{Code: in.Code, Merchant: actor.Merchant})
	return describeCoupon(coupon), err
}

var redeem = action.Route("POST /coupons/redeem", action.RedeemCoupons, "Use a coupon, once", "already_redeemed", "not_redeemable").
	Audited("coupon.redeem", "Redeemed a coupon")

// Redeem uses a coupon. Of any number who try at once, one succeeds.
func (s *Service) Redeem(ctx context.Context, actor action.Actor, in Redemption) (Coupon, error) {
	return s.moveCoupon(ctx, actor, in, redeem, string(lottery.StatusWon), s.ledger.Redeem)
}

var unredeem = action.Route("POST /coupons/undo", action.Operate, "Take a redemption back", "not_redeemed").
	Audited("coupon.undo", "Undid a redemption")

// Unredeem takes a redemption back.
func (s *Service) Unredeem(ctx context.Context, actor action.Actor, in Redemption) (Coupon, error) {
	return s.moveCoupon(ctx, actor, in, unredeem, string(lottery.StatusRedeemed), s.ledger.Unredeem)
}

// moveCoupon names the award in the audit log, and not its code, which is worth money.
func (s *Service) moveCoupon(ctx context.Context, actor action.Actor, in Redemption, what action.Audited, from string,
	move func(context.Context, lottery.Till) (lottery.Coupon, error),
) (Coupon, error) {
	if err := cmp.Or(what.Check(actor), action.CheckRemark("note", in.Note)); err != nil {
		return Coupon{}, err
	}
	till := lottery.Till{Code: in.Code, Actor: actor.Name, Note: in.Note, Merchant: actor.Merchant}
	coupon, err := s.ledger.Coupon(ctx, till)
	if err != nil {
		return Coupon{}, err
	}
	err = s.audit.Record(ctx, actor, what, coupon.ID, func() (audit.Effect, error) {
		coupon, err = move(ctx, till)
		return audit.Changed(orderState{Status: from}, orderState{Status: string(coupon.Status), Detail: in.Note}), err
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
		if r.Status == lottery.StatusWon {
			record.Action = "undo"
		}
		out.History = append(out.History, record)
	}
	return out
}
