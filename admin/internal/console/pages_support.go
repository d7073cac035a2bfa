package console

import (
	"cmp"
	"time"

	"github.com/redrain/redrain/admin/internal/desk"
)

func supportPages() []page {
	viewer, operator := desk.Actor.MayView, desk.Actor.MayOperate
	return []page{
		{"GET /players", viewer, showPlayers},
		{"POST /players", viewer, findPlayer},
		{"POST /players/block", operator, blockPlayer},
		{"POST /players/unblock", operator, unblockPlayer},
		{"POST /players/erase", operator, erasePlayer},
		{"GET /orders", viewer, showOrders},
		{"POST /orders/hold", operator, holdPayouts},
		{"POST /orders/release", operator, releasePayouts},
		{"GET /orders/{id}", viewer, showOrder},
		{"POST /orders/{id}/paid", operator, markOrderPaid},
		{"POST /orders/{id}/failed", operator, markOrderFailed},
		{"POST /orders/{id}/retry", operator, retryOrder},
		{"POST /orders/{id}/cancel", operator, cancelOrder},
		{"POST /orders/{id}/vouch", operator, vouchForOrder},
		{"POST /orders/{id}/acknowledge", operator, acknowledgeOrder},
		{"POST /orders/{id}/resend", operator, resendOrderEvent},
		{"GET /books", viewer, showBooks},
		{"GET /books/{id}/books", viewer, downloadBooks},
		{"GET /books/{id}/awards", viewer, downloadAwards},
		{"GET /redeem", desk.Actor.MayCheckCoupons, showTill},
		{"POST /redeem", desk.Actor.MayRedeem, redeemAtTill},
		{"POST /redeem/undo", operator, undoAtTill},
	}
}

// supportBackdrop is what the pages about orders share: the campaigns, the holds that stand and the flagged bills.
type supportBackdrop struct {
	Holds        []desk.Hold
	FlaggedBills desk.FlaggedBills
	Campaigns    []option
	Names        namesByID
	// latest is the campaign that started last, or the first if none has.
	latest string
}

type namesByID map[string]string

// Of falls back on the id.
func (n namesByID) Of(id string) string { return cmp.Or(n[id], id) }

// backdrop keeps to the holds that stop one campaign, unless that is "".
func (v *visit) backdrop(campaign string) (b supportBackdrop, err error) {
	standing, err := v.desk.Holds(v.ctx, v.actor, desk.HoldFilter{Campaign: campaign})
	if b.Holds, b.FlaggedBills = standing.Holds, standing.FlaggedBills; err != nil {
		return b, err
	}
	list, err := v.desk.Campaigns(v.ctx, v.actor)
	b.Names = namesByID{}
	var latestStart time.Time
	for _, c := range list.Campaigns {
		b.Campaigns, b.Names[c.ID], b.latest = append(b.Campaigns, option{c.ID, c.Name}), c.Name, cmp.Or(b.latest, c.ID)
		if c.Start.After(latestStart) && !c.Start.After(v.Now()) {
			b.latest, latestStart = c.ID, c.Start
		}
	}
	return b, err
}
