package lottery

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// Coupon is an award with a code, and each time that it was redeemed or that was undone.
type Coupon struct {
	Award
	History []Event
}

// Till is a code presented to someone.
type Till struct {
	Code string
	// Actor and Note go into the record.
	Actor, Note string
	// Merchant, if set, hides the coupons of all others.
	Merchant string
}

// Coupon looks a code up, and changes nothing.
func (l *Ledger) Coupon(ctx context.Context, till Till) (coupon Coupon, err error) {
	err = l.db.Read(ctx, func(tx *sqldb.Tx) error {
		coupon, err = readCoupon(ctx, tx, till, tables.Awards.Find)
		return err
	})
	coupon.Award = coupon.AsOf(l.now())
	return coupon, err
}

// Redeem uses a coupon. Of any number who try at once, one succeeds.
func (l *Ledger) Redeem(ctx context.Context, till Till) (Coupon, error) {
	return l.moveCoupon(ctx, till, tables.AwardRedeemed, func(c Coupon) error {
		switch c.Status {
		case tables.Won:
			return nil
		case tables.Redeemed:
			return rules.Refuse(rules.AlreadyRedeemed, "code %s was redeemed%s", c.Code, c.lastUse())
		case tables.Expired:
			return rules.Refuse(rules.NotRedeemable, "code %s expired at %s", c.Code, c.ExpiresAt.Time().Format(time.RFC3339))
		}
		return rules.Refuse(rules.NotRedeemable, "code %s is %s", c.Code, c.Status)
	})
}

// Unredeem takes a redemption back, with a record of its own.
func (l *Ledger) Unredeem(ctx context.Context, till Till) (Coupon, error) {
	return l.moveCoupon(ctx, till, tables.AwardUnredeemed, func(c Coupon) error {
		if c.Status != tables.Redeemed {
			return rules.Refuse(rules.NotRedeemed, "code %s is not redeemed, so there is nothing to undo", c.Code)
		}
		return nil
	})
}

func (c Coupon) lastUse() string {
	if len(c.History) == 0 {
		return ""
	}
	last := c.History[len(c.History)-1]
	return " by " + last.Actor + " at " + last.HappenedAt.Time().Format(time.RFC3339)
}

func (l *Ledger) moveCoupon(ctx context.Context, till Till, event tables.EventType, allow func(Coupon) error) (coupon Coupon, err error) {
	err = l.db.Write(ctx, func(tx *sqldb.Tx) error {
		if coupon, err = readCoupon(ctx, tx, till, tables.Awards.Lock); err != nil {
			return err
		}
		now := l.now()
		if err := allow(Coupon{coupon.AsOf(now), coupon.History}); err != nil {
			return err
		}
		if err := orders.Move(ctx, tx, event, orders.Change{Actor: till.Actor, Detail: till.Note, At: now}, &coupon.Award); err != nil {
			return err
		}
		coupon.Award = coupon.AsOf(now)
		coupon.History, err = redemptions(ctx, tx, coupon.ID)
		return err
	})
	return coupon, err
}

func redemptions(ctx context.Context, tx *sqldb.Tx, award string) ([]Event, error) {
	events, err := orders.History(ctx, tx, award)
	return slices.DeleteFunc(events, func(e Event) bool { return e.Type != tables.AwardRedeemed && e.Type != tables.AwardUnredeemed }), err
}

// readCoupon takes a code to the letter, since a partner's may differ by case
// alone, and failing that as a generated one typed loosely.
func readCoupon(ctx context.Context, tx *sqldb.Tx, till Till, read func(context.Context, *sqldb.Tx, ...Award) ([]Award, error)) (Coupon, error) {
	typed := strings.ToValidUTF8(strings.TrimSpace(till.Code), "?")
	held, err := tables.Coupons.Find(ctx, tx, tables.Coupon{Code: typed})
	if err == nil && len(held) == 0 {
		held, err = tables.Coupons.Find(ctx, tx, tables.Coupon{Code: asGenerated(typed)})
	}
	var awards []Award
	if err == nil && len(held) > 0 {
		awards, err = read(ctx, tx, Award{ID: held[0].Award})
	}
	if err != nil {
		return Coupon{}, err
	}
	if len(awards) == 0 || till.Merchant != "" && till.Merchant != awards[0].Merchant {
		return Coupon{}, rules.Refuse(rules.NotFound, "no player holds the code %.60q", typed)
	}
	coupon := Coupon{Award: awards[0]}
	coupon.History, err = redemptions(ctx, tx, coupon.ID)
	return coupon, err
}
