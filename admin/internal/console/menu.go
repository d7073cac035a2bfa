package console

import "strings"

type menuEntry struct {
	Label, Path, Icon string
	Current           bool
}

// menu lists the sections that the actor may open.
func (v *visit) menu() (entries []menuEntry) {
	here := strings.TrimPrefix(v.r.URL.Path, root)
	add := func(allowed bool, label, section string) {
		if allowed {
			entries = append(entries, menuEntry{label, root + "/" + section, section, strings.HasPrefix(here+"/", "/"+section+"/")})
		}
	}
	a := v.actor
	add(a.MayView(), v.T("Dashboard"), "dashboard")
	add(a.MayView(), v.T("Campaigns"), "campaigns")
	add(a.MayView(), v.T("Places"), "places")
	add(a.MayView(), v.T("Players"), "players")
	add(a.MayView(), v.T("Orders"), "orders")
	add(a.MayView(), v.T("Books"), "books")
	add(a.MayCheckCoupons(), v.T("Redeem"), "redeem")
	add(a.MayView(), v.T("Status"), "status")
	add(a.MayView(), v.T("Audit log"), "audit")
	add(a.MayControlAccess(), v.T("Access"), "access")
	return entries
}
