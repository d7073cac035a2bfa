package support

import (
	"net/url"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/console/page"
	"github.com/redrain/redrain/admin/internal/support"
	"github.com/redrain/redrain/lottery"
)

type tillPage struct {
	support.Coupon
	Form *page.Form
	// Verdict is the coupon's status, "unknown", or "done" for the one request that redeemed it.
	Verdict string
}

// LastUse returns the redemption that stands, or nil.
func (p tillPage) LastUse() *support.CouponRecord {
	if p.Status != string(lottery.StatusRedeemed) || len(p.History) == 0 {
		return nil
	}
	return &p.History[len(p.History)-1]
}

func showTill(v *page.Visit) error { return checkAtTill(v, v.Query()) }

// checkAtTill changes nothing, so that a link or a scan never uses a coupon up.
func checkAtTill(v *page.Visit, f *page.Form) error {
	if f.Get("code") == "" {
		return v.Render("redeem", tillPage{Form: f})
	}
	coupon, err := v.Support.Coupon(v.Ctx, v.Actor, support.Code{Code: f.Get("code")})
	if action.IsRefusal(err, action.CodeNotFound) {
		return v.Render("redeem", tillPage{Form: page.NewForm(f.Values), Verdict: "unknown"})
	}
	if err != nil {
		return err
	}
	return v.Render("redeem", tillPage{coupon, f, coupon.Status})
}

// redeemAtTill does not redirect, so that no address can be reloaded to show a successful redemption again.
func redeemAtTill(v *page.Visit) error {
	f := v.Form
	coupon, err := v.Support.Redeem(v.Ctx, v.Actor, support.Redemption{Code: f.Get("code"), Note: f.Get("note")})
	if err == nil {
		return v.Render("redeem", tillPage{coupon, f, "done"})
	}
	if err := v.Explain(err, f, "note"); err != nil {
		return err
	}
	return checkAtTill(v, f)
}

func undoAtTill(v *page.Visit) error {
	f := v.Form
	coupon, err := v.Support.Unredeem(v.Ctx, v.Actor, support.Redemption{Code: f.Get("code")})
	if err == nil {
		return v.Redirect("/redeem?code="+url.QueryEscape(coupon.Code), v.T("The redemption is undone."))
	}
	if err := v.Explain(err, f, "note"); err != nil {
		return err
	}
	return checkAtTill(v, f)
}
