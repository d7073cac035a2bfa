package console

import "github.com/redrain/redrain/admin"

func dashboardPages() []page {
	return []page{{"GET /dashboard", admin.Actor.MayView, func(v *visit) error { return v.render("dashboard-start", nil) }}}
}
