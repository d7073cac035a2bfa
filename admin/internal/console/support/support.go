// Package support has the pages for players, orders, the books and redeeming coupons.
package support

import (
	"cmp"
	"embed"
	"time"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/campaigns"
	"github.com/redrain/redrain/admin/internal/console/page"
	"github.com/redrain/redrain/admin/internal/payouts"
)

//go:embed templates
var templates embed.FS

// Add puts the pages on the site.
func Add(site *page.Site) {
	site.AddTemplates(templates)
	viewer, operator, finance := action.Actor.MayView, action.Actor.MayOperate, action.Actor.MayManagePayouts
	site.Handle("GET /players", viewer, showPlayers)
	site.Handle("POST /players", viewer, findPlayer)
	site.Handle("POST /players/block", operator, blockPlayer)
	site.Handle("POST /players/unblock", operator, unblockPlayer)
	site.Handle("POST /players/erase", operator, erasePlayer)
	site.Handle("POST /players/grant", operator, grantPrize)
	site.Handle("GET /orders", viewer, showOrders)
	site.Handle("POST /orders/hold", finance, holdPayouts)
	site.Handle("POST /orders/release", finance, releasePayouts)
	site.Handle("GET /orders/{id}", viewer, showOrder)
	site.Handle("POST /orders/{id}/paid", finance, markOrderPaid)
	site.Handle("POST /orders/{id}/failed", finance, markOrderFailed)
	site.Handle("POST /orders/{id}/retry", finance, retryOrder)
	site.Handle("POST /orders/{id}/cancel", operator, cancelOrder)
	site.Handle("POST /orders/{id}/vouch", finance, vouchForOrder)
	site.Handle("POST /orders/{id}/acknowledge", finance, acknowledgeOrder)
	site.Handle("POST /orders/{id}/resend", operator, resendOrderEvent)
	site.Handle("GET /books", viewer, showBooks)
	site.Handle("POST /books/{id}/write-off", operator, writeOffExpired)
	site.Handle("GET /orders/file", viewer, downloadOrders)
	site.Handle("GET /books/file", viewer, downloadBooks)
	site.Handle("GET /books/{id}/books", viewer, downloadBooks)
	site.Handle("GET /books/{id}/awards", viewer, downloadOrders)
	site.Handle("GET /redeem", action.Actor.MayCheckCoupons, showTill)
	site.Handle("POST /redeem", action.Actor.MayRedeem, redeemAtTill)
	site.Handle("POST /redeem/undo", operator, undoAtTill)
}

// common is what the pages about orders share: the campaigns, the active holds and the flagged bills.
type common struct {
	Holds        []payouts.Hold
	FlaggedBills payouts.FlaggedBills
	Campaigns    page.Options
	// latest is the campaign that started last and is no test, or the first if none has.
	latest string
	// zones holds the time zone of each campaign.
	zones map[string]string
}

// loadCommon lists only the holds that stop the campaign, or with "" all of them.
func loadCommon(v *page.Visit, campaign string) (b common, err error) {
	active, err := v.Payouts.Holds(v.Ctx, v.Actor, payouts.HoldFilter{Campaign: campaign})
	if b.Holds, b.FlaggedBills = active.Holds, active.FlaggedBills; err != nil {
		return b, err
	}
	list, err := v.Campaigns.ListCampaigns(v.Ctx, v.Actor, campaigns.WithArchived) // their orders and books stay
	var latestStart time.Time
	b.zones = make(map[string]string, len(list.Campaigns))
	for _, c := range list.Campaigns {
		b.zones[c.ID], b.latest = c.TimeZone, cmp.Or(b.latest, c.ID)
		if !c.Test && c.Start.After(latestStart) && !c.Start.After(v.Now()) {
			b.latest, latestStart = c.ID, c.Start
		}
	}
	b.Campaigns, _ = v.OfferCampaigns(list.Campaigns, cmp.Or(campaign, b.latest))
	return b, err
}
