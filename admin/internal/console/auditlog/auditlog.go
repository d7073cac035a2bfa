// Package auditlog has the page of the audit log.
package auditlog

import (
	"embed"

	"github.com/redrain/redrain/admin/internal/console/page"
	"github.com/redrain/redrain/admin/internal/desk"
)

//go:embed templates
var templates embed.FS

// Add puts the page on the site.
func Add(site *page.Site) {
	site.AddTemplates(templates)
	site.Handle("GET /audit", desk.Actor.MayView, showAudit)
}

type auditPage struct {
	desk.AuditPage
	Actions page.Options
	Form    *page.Form
	Pager   page.Pager
}

func showAudit(v *page.Visit) error {
	f := v.Query()
	found, err := v.Desk.Audit(v.Ctx, v.Actor, desk.AuditFilter{By: f.Get("by"), Action: f.Get("action"), Subject: f.Get("subject"), Page: f.Page()})
	if err != nil {
		return err
	}
	return v.Render("audit", auditPage{found, auditActions(v), f, f.Pager(found.NextCursor)})
}

func auditActions(v *page.Visit) page.Options {
	return page.OptionsOf(
		"", v.T("All actions"),
		"campaign.publish", v.T("Published a campaign"),
		"campaign.rollback", v.T("Rolled a campaign back"),
		"campaign.pause", v.T("Paused a campaign or task"),
		"campaign.resume", v.T("Resumed a campaign or task"),
		"draft.add", v.T("Started a draft"),
		"draft.save", v.T("Saved a draft"),
		"draft.discard", v.T("Discarded a draft"),
		"pois.import", v.T("Imported points"),
		"districts.import", v.T("Imported boundaries"),
		"codes.import", v.T("Imported coupon codes"),
		"poi.add", v.T("Added a point"),
		"poi.move", v.T("Moved or renamed a point"),
		"poi.remove", v.T("Removed a point"),
		"coupon.redeem", v.T("Redeemed a coupon"),
		"coupon.undo", v.T("Undid a redemption"),
		"order.paid", v.T("Marked an order paid"),
		"order.failed", v.T("Marked an order failed"),
		"order.retry", v.T("Retried an order"),
		"order.cancel", v.T("Cancelled an order"),
		"order.vouch", v.T("Vouched for an order"),
		"order.acknowledge", v.T("Acknowledged a late or second payment"),
		"payouts.hold", v.T("Put payouts on hold"),
		"payouts.release", v.T("Released payouts"),
		"player.block", v.T("Blocked a player"),
		"player.unblock", v.T("Unblocked a player"),
		"player.erase", v.T("Erased a player"),
		"store.restore", v.T("Restored the database"),
		"webhooks.replay", v.T("Sent webhooks again"),
		"webhooks.enable", v.T("Turned an endpoint on"),
		"overload.set", v.T("Changed the overload step"),
		"account.add", v.T("Added an account"),
		"account.password", v.T("Changed a password"),
		"account.link", v.T("Made a sign-in link"),
		"account.remove", v.T("Removed an account"),
		"token.add", v.T("Made a token"),
		"token.revoke", v.T("Revoked a token"),
	)
}
