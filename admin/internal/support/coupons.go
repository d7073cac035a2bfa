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
	RedeemAt  string         `json:"redeem_at,omitempty" doc:"The set of the stores that take it. Absent for any."`
	Test      bool           `json:"test,omitempty" doc:"It is from a test campaign."`
}

// CouponRecord is one redemption, or the undoing of one.
type CouponRecord struct {
	Action    string    `json:"action"` // "redeem" or "undo"
	By        string    `json:"by"`
	Note      string    `json:"note"`
	At        time.Time `json:"at"`
	Store     string    `json:"store,omitempty" doc:"Where it was redeemed, as SET/POI, if that is known."`
	StoreName string    `json:"store_name,omitempty" doc:"Absent if the store has none, or has left its set."`
}

// Code is a code that a player shows. It goes in a request's body, since it may
// hold any text and should stay out of proxies' logs.
type Code struct {
	Code  string `json:"code"`
	Store string `json:"store,omitempty" doc:"Where the till stands, as SET/POI. A clerk who is tied to a store need not say."`
}

// Redemption is a code to use, or to make usable again.
type Redemption struct {
	Code  string `json:"code"`
	Note  string `json:"note,omitempty" doc:"A remark for the record, such as a receipt's number."`
	Store string `json:"store,omitempty" doc:"Where the till stands, as SET/POI. A clerk who is tied to a store need not say. An undo ignores it."`
}

// CodeWrongStore refuses a coupon with redeem_at at a till that stands elsewhere, or does not say where.
const CodeWrongStore = "wrong_store"

var lookUpCoupon = action.Route("POST /coupons/lookup", action.CheckCoupons, "Look a code up, and change nothing", CodeWrongStore)

// Coupon looks a code up. An actor with a merchant finds only that merchant's.
// A till learns already here that it is not one of the coupon's stores.
func (s *Service) Coupon(ctx context.Context, actor action.Actor, in Code) (Coupon, error) {
	if err := lookUpCoupon.Check(actor); err != nil {
		return Coupon{}, err
	}
	till, coupon, err := s.lookUpAtTill(ctx, actor, in)
	if isTill := till.Merchant != "" || till.Store != ""; err == nil && isTill {
		err = s.checkStore(ctx, coupon, till.Store)
	}
	if err != nil {
		return Coupon{}, err
	}
	return s.describeCoupon(ctx, coupon), nil
}

var redeem = action.Route("POST /coupons/redeem", action.RedeemCoupons, "Use a coupon, once", "already_redeemed", "not_redeemable", CodeWrongStore).
	Audited("coupon.redeem", "Redeemed a coupon", "Redeemed the coupon {award}[ at {store}][: {detail}]")

// Redeem uses a coupon. Of any number who try at once, one succeeds.
func (s *Service) Redeem(ctx context.Context, actor action.Actor, in Redemption) (Coupon, error) {
	return s.moveCoupon(ctx, actor, in, redeem, string(lottery.StatusWon), func(till lottery.Till, coupon lottery.Coupon) (lottery.Coupon, error) {
		if err := s.checkStore(ctx, coupon, till.Store); err != nil {
			return coupon, err
		}
		return s.ledger.Redeem(ctx, till)
	})
}

var unredeem = action.Route("POST /coupons/undo", action.Operate, "Take a redemption back", "not_redeemed").
	Audited("coupon.undo", "Undid a redemption", "Took back the redemption of {award}[: {detail}]")

// Unredeem takes a redemption back.
func (s *Service) Unredeem(ctx context.Context, actor action.Actor, in Redemption) (Coupon, error) {
	in.Store = ""
	return s.moveCoupon(ctx, actor, in, unredeem, string(lottery.StatusRedeemed), func(till lottery.Till, _ lottery.Coupon) (lottery.Coupon, error) {
		return s.ledger.Unredeem(ctx, till)
	})
}

// moveCoupon names the award in the audit log, and not its code, which is worth money.
func (s *Service) moveCoupon(ctx context.Context, actor action.Actor, in Redemption, what action.Audited, from string,
	move func(lottery.Till, lottery.Coupon) (lottery.Coupon, error),
) (Coupon, error) {
	if err := cmp.Or(what.Check(actor), action.CheckRemark("note", in.Note)); err != nil {
		return Coupon{}, err
	}
	till, coupon, err := s.lookUpAtTill(ctx, actor, Code{in.Code, in.Store})
	if err != nil {
		return Coupon{}, err
	}
	till.Note = in.Note
	err = s.audit.Record(ctx, actor, what, coupon.ID, func() (audit.Effect, error) {
		coupon, err = move(till, coupon)
		return audit.Changed(orderState{Status: from}, orderState{Status: string(coupon.Status), Detail: in.Note, Store: till.Store}), err
	})
	return s.describeCoupon(ctx, coupon), err
}

// lookUpAtTill works out at which store the actor stands, and reads the coupon there.
func (s *Service) lookUpAtTill(ctx context.Context, actor action.Actor, in Code) (till lottery.Till, coupon lottery.Coupon, err error) {
	till = lottery.Till{Code: in.Code, Actor: actor.Name, Merchant: actor.Merchant, Store: cmp.Or(actor.Store, in.Store)}
	switch {
	case in.Store == "" || in.Store == actor.Store:
	case actor.Store != "":
		err = action.Refuse(action.CodeForbidden, "admin:other_store", "this clerk is tied to the store %s, and may not name another", actor.Store)
	default:
		_, err = action.FindStore(ctx, s.places, in.Store)
	}
	if err == nil {
		coupon, err = s.ledger.Coupon(ctx, till)
	}
	return till, coupon, err
}

// checkStore adds what the ledger cannot know: that a clerk's store is still in
// its set. A coupon that is used or has ended is left to say so, wherever it is shown.
func (s *Service) checkStore(ctx context.Context, coupon lottery.Coupon, store string) error {
	if coupon.RedeemAt == "" || coupon.Status != lottery.StatusWon {
		return nil
	}
	if err := coupon.CheckStore(store); err != nil {
		return err
	}
	_, err := action.FindStore(ctx, s.places, store)
	if action.IsRefusal(err) {
		return action.Refuse(CodeWrongStore, "admin:store_gone", "this coupon is redeemed only at the stores of the set %s, and %s is no longer one of them", coupon.RedeemAt, store)
	}
	return err
}

func (s *Service) describeCoupon(ctx context.Context, c lottery.Coupon) Coupon {
	out := Coupon{c.ID, c.Code, string(c.Status), c.Player, c.Campaign, c.Prize, c.Name, c.Merchant, c.WonAt.Time(), expiryOf(c.Award), []CouponRecord{}, c.RedeemAt, c.Test}
	for _, r := range c.History {
		record := CouponRecord{Action: "redeem", By: r.Actor, Note: r.Detail, At: r.HappenedAt.Time(), Store: r.Store}
		if r.Status == lottery.StatusWon {
			record.Action = "undo"
		}
		if r.Store != "" {
			record.StoreName, _ = action.FindStore(ctx, s.places, r.Store) // a missing name must not fail a redemption that is made
		}
		out.History = append(out.History, record)
	}
	return out
}
