// Package support has the pages for players, orders, the books and redeeming coupons.
package support

import (
	"cmp"
	"embed"
	"time"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/console/page"
	"github.com/redrain/redrain/admin/internal/payouts"
	"github.com/redrain/redrain/internal/message"
)

//go:embed templates
var templates embed.FS

// Add puts the pages on the site.
func Add(site *page.Site) {
	site.AddTemplates(templates)
	viewer, operator := action.Actor.MayView, action.Actor.MayOperate
	site.Handle("GET /players", viewer, showPlayers)
	site.Handle("POST /players", viewer, findPlayer)
	site.Handle("POST /players/block", operator, blockPlayer)
	site.Handle("POST /players/unblock", operator, unblockPlayer)
	site.Handle("POST /players/erase", operator, erasePlayer)
	site.Handle("GET /orders", viewer, showOrders)
	site.Handle("POST /orders/hold", operator, holdPayouts)
	site.Handle("POST /orders/release", operator, releasePayouts)
	site.Handle("GET /orders/{id}", viewer, showOrder)
	site.Handle("POST /orders/{id}/paid", operator, markOrderPaid)
	site.Handle("POST /orders/{id}/failed", operator, markOrderFailed)
	site.Handle("POST /orders/{id}/retry", operator, retryOrder)
	site.Handle("POST /orders/{id}/cancel", operator, cancelOrder)
	site.Handle("POST /orders/{id}/vouch", operator, vouchForOrder)
	site.Handle("POST /orders/{id}/acknowledge", operator, acknowledgeOrder)
	site.Handle("POST /orders/{id}/resend", operator, resendOrderEvent)
	site.Handle("GET /books", viewer, showBooks)
	site.Handle("GET /books/{id}/books", viewer, downloadBooks)
	site.Handle("GET /books/{id}/awards", viewer, downloadAwards)
	site.Handle("GET /redeem", action.Actor.MayCheckCoupons, showTill)
	site.Handle("POST /redeem", action.Actor.MayRedeem, redeemAtTill)
	site.Handle("POST /redeem/undo", operator, undoAtTill)
}

// supportBackdrop is what the pages about orders share: the campaigns, the holds that stand and the flagged bills.
type supportBackdrop struct {
	Holds        []payouts.Hold
	FlaggedBills payouts.FlaggedBills
	Campaigns    page.Options
	Names        namesByID
	// latest is the campaign that started last, or the first if none has.
	latest string
}

type namesByID map[string]string

// Of falls back on the id.
func (n namesByID) Of(id string) string { return cmp.Or(n[id], id) }

// loadCommon keeps to the holds that stop one campaign, unless that is "".
func loadCommon(v *page.Visit, campaign string) (b supportBackdrop, err error) {
	standing, err := v.Payouts.Holds(v.Ctx, v.Actor, payouts.HoldFilter{Campaign: campaign})
	if b.Holds, b.FlaggedBills = standing.Holds, standing.FlaggedBills; err != nil {
		return b, err
	}
	list, err := v.Campaigns.Campaigns(v.Ctx, v.Actor)
	b.Names = namesByID{}
	var latestStart time.Time
	for _, c := range list.Campaigns {
		b.Campaigns, b.Names[c.ID], b.latest = append(b.Campaigns, page.NewOption(c.ID, c.Name)), c.Name, cmp.Or(b.latest, c.ID)
		if c.Start.After(latestStart) && !c.Start.After(v.Now()) {
			b.latest, latestStart = c.ID, c.Start
		}
	}
	return b, err
}

// supportWords words a refusal by its code, since the ledger's details hold ids and are for engineers.
func supportWords(v *page.Visit, refusal *action.Refusal) string {
	switch refusal.Code {
	case "not_found":
		return v.T("There is no such order, coupon or campaign. Check the address.")
	case "wrong_state":
		return v.T("The order has changed meanwhile, or does not allow this. Nothing was done; below is how it stands now.")
	case "already_paid":
		return v.T("This order was marked paid already, under another reference. Check that the player was not paid twice.")
	case "already_redeemed":
		return v.T("Not redeemed now: this coupon had been used already.")
	case "not_redeemable":
		return v.T("Not redeemed: this coupon has expired or was cancelled.")
	case "not_redeemed":
		return v.T("This coupon is not redeemed, so there is nothing to undo.")
	}
	return v.Say(message.Of(refusal))
}

// explain puts a refusal on a form, beside its one field if the input is at fault. Other errors are returned.
func explain(v *page.Visit, err error, f *page.Form, field string) error {
	refusal, ok := action.AsRefusal(err)
	if !ok || refusal.Code == "forbidden" {
		return err
	}
	if refusal.Field != "" && f.Values.Has(field) {
		f.Errors[field] = supportWords(v, refusal)
	} else {
		f.Error = supportWords(v, refusal)
	}
	return nil
}

// turnAway shows a refusal on the error page. Other errors are returned.
func turnAway(v *page.Visit, err error) error {
	if refusal, ok := action.AsRefusal(err); ok {
		return v.RenderAs(refusal.Status(), "error", supportWords(v, refusal))
	}
	return err
}
