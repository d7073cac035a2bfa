package console

import (
	"net/url"

	"github.com/redrain/redrain/admin/internal/desk"
)

func showOrders(v *visit) error {
	f := v.query()
	return v.renderOrders(f, newForm(url.Values{"held": {f.Get("campaign")}}))
}

func (v *visit) renderOrders(f, holdForm *form) error {
	filter := desk.OrderFilter{Campaign: f.Get("campaign"), User: f.Values.Get("user"), Status: f.Get("status"), Kind: f.Get("kind"), Page: f.page()}
	switch choice := filter.Status; choice { // the page offers these among the statuses
	case "parked":
		filter.Status, filter.Parked = "", true
	case "in_doubt":
		filter.Status, filter.InDoubt = "", true
	case "stalled", "over_quota", "paid_late", "paid_twice":
		filter.Status, filter.Flag = "", choice
	}
	found, err := v.desk.Orders(v.ctx, v.actor, filter)
	if err != nil {
		return v.turnAway(err)
	}
	backdrop, err := v.backdrop(filter.Campaign)
	if err != nil {
		return err
	}
	backdrop.Campaigns = append([]option{{"", v.T("All campaigns")}}, backdrop.Campaigns...)
	return v.render("orders", struct {
		supportBackdrop
		Orders         []desk.Order
		Form, HoldForm *form
		Pager          pager
		Filtered       bool
	}{backdrop, found.Orders, f, holdForm, f.pager(found.NextCursor), filter != desk.OrderFilter{}})
}

func holdPayouts(v *visit) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	if f.Get("reason") == "" {
		f.Errors["reason"] = v.T("Say why, so that your colleagues know when to release it.")
		return v.renderOrders(v.query(), f)
	}
	result, err := v.desk.HoldPayouts(v.ctx, v.actor, desk.HoldRequest{Campaign: f.Get("held"), Reason: f.Get("reason")})
	if err != nil {
		if err := v.explain(err, f, "reason"); err != nil {
			return err
		}
		return v.renderOrders(v.query(), f)
	}
	if !result.Changed {
		return v.redirect("/orders", v.T("These payouts were on hold already."))
	}
	return v.redirect("/orders", "")
}

func releasePayouts(v *visit) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	if _, err := v.desk.ReleasePayouts(v.ctx, v.actor, desk.HoldRequest{Campaign: f.Get("campaign")}); err != nil {
		return v.turnAway(err)
	}
	return v.redirect("/orders", v.T("The hold is released."))
}
