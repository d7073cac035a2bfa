package console

import (
	"net/url"

	"github.com/redrain/redrain/admin/internal/desk"
)

type tillPage struct {
	desk.Coupon
	Form *form
	// Verdict is the coupon's status, "unknown", or "done" for the one request that redeemed it.
	Verdict string
}

// LastUse returns the redemption that stands, or nil.
func (p tillPage) LastUse() *desk.CouponRecord {
	if p.Status != "redeemed" || len(p.History) == 0 {
		return nil
	}
	return &p.History[len(p.History)-1]
}

func showTill(v *visit) error { return v.checkAtTill(v.query()) }

// checkAtTill changes nothing, so that a link or a scan never uses a coupon up.
func (v *visit) checkAtTill(f *form) error {
	if f.Get("code") == "" {
		return v.render("redeem", tillPage{Form: f})
	}
	coupon, err := v.desk.Coupon(v.ctx, v.actor, desk.Code{Code: f.Get("code")})
	if refusal, ok := desk.AsRefusal(err); ok && refusal.Code == "not_found" {
		return v.render("redeem", tillPage{Form: newForm(f.Values), Verdict: "unknown"})
	}
	if err != nil {
		return err
	}
	return v.render("redeem", tillPage{coupon, f, coupon.Status})
}

// redeemAtTill answers without a redirect, so that no address ever says "hand it over".
func redeemAtTill(v *visit) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	coupon, err := v.desk.Redeem(v.ctx, v.actor, desk.Redemption{Code: f.Get("code"), Note: f.Get("note")})
	if err == nil {
		return v.render("redeem", tillPage{coupon, f, "done"})
	}
	if err := v.explain(err, f, "note"); err != nil {
		return err
	}
	return v.checkAtTill(f)
}

func undoAtTill(v *visit) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	coupon, err := v.desk.Unredeem(v.ctx, v.actor, desk.Redemption{Code: f.Get("code")})
	if err == nil {
		return v.redirect("/redeem?code="+url.QueryEscape(coupon.Code), v.T("The redemption is undone."))
	}
	if err := v.explain(err, f, "note"); err != nil {
		return err
	}
	return v.checkAtTill(f)
}
