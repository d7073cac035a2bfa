package admin

import (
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

// DescribeCoupon puts the ledger's coupon into that form.
func DescribeCoupon(c lottery.Coupon) Coupon {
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
