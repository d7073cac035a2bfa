package support

import (
	"cmp"
	"net/url"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/console/page"
	"github.com/redrain/redrain/admin/internal/support"
	"github.com/redrain/redrain/lottery"
)

type tillPage struct {
	support.Coupon
	Form *page.Form
	// Verdict is the coupon's status, "unknown", "elsewhere", or "done" for the one request that redeemed it.
	Verdict string
	// Why explains the verdict "elsewhere".
	Why string
	// Lapsed says that the coupon's time is over, whatever its status.
	Lapsed bool
}

// LastUse returns the redemption that stands, or nil.
func (p tillPage) LastUse() *support.CouponRecord {
	if p.Status != string(lottery.StatusRedeemed) || len(p.History) == 0 {
		return nil
	}
	return &p.History[len(p.History)-1]
}

// KeepsCode reports whether the code stays in its field, to be checked again.
func (p tillPage) KeepsCode() bool {
	return p.Verdict == "" || p.Verdict == "unknown" || p.Verdict == "elsewhere"
}

func showTill(v *page.Visit) error { return checkAtTill(v, v.Query()) }

// checkAtTill changes nothing, so that a link or a scan never uses a coupon up.
func checkAtTill(v *page.Visit, f *page.Form) error {
	if f.Get("code") == "" {
		return v.Render("redeem", tillPage{Form: f})
	}
	coupon, err := v.Support.Coupon(v.Ctx, v.Actor, support.Code{Code: f.Get("code"), Store: f.Get("store")})
	switch refusal, _ := action.AsRefusal(err); {
	case action.IsRefusal(err, action.CodeNotFound):
		return v.Render("redeem", tillPage{Form: page.NewForm(f.Values), Verdict: "unknown"})
	case action.IsRefusal(err, support.CodeWrongStore):
		return v.Render("redeem", tillPage{Form: page.NewForm(f.Values), Verdict: "elsewhere", Why: v.Say(refusal.Message)})
	case err != nil:
		f = page.NewForm(f.Values)
		return v.Reject(err, f, "redeem", tillPage{Form: f})
	}
	p := tillPage{Coupon: coupon, Form: f, Verdict: coupon.Status, Lapsed: coupon.ExpiresAt != nil && !v.Now().Before(*coupon.ExpiresAt)}
	// Support may look at any coupon, but cannot redeem this one before naming a store.
	if coupon.Status == string(lottery.StatusWon) && coupon.RedeemAt != "" && cmp.Or(v.Actor.Store, f.Get("store")) == "" {
		p.Verdict, p.Why = "elsewhere", v.T("It is good only at the stores of the set %s. Name the store below.", coupon.RedeemAt)
	}
	return v.Render("redeem", p)
}

// redeemAtTill does not redirect, so that no address can be reloaded to show a successful redemption again.
func redeemAtTill(v *page.Visit) error {
	f := v.Form
	coupon, err := v.Support.Redeem(v.Ctx, v.Actor, support.Redemption{Code: f.Get("code"), Note: f.Get("note"), Store: f.Get("store")})
	if err == nil {
		return v.Render("redeem", tillPage{Coupon: coupon, Form: f, Verdict: "done"})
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
