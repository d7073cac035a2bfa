package apptest_test

import (
	"testing"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/dev/apptest"
)

func TestTheDashboardAndTheStatusFollowTheGame(t *testing.T) {
	t.Parallel()
	apptest.EachDatabase(t, func(t *testing.T, n *apptest.Node) {
		api := n.OpenTown().Admin(admin.Grant{Name: "ann", Role: admin.Operator})
		for _, player := range []string{"a", "b", "b", "c", "d"} {
			n.Draw(player, "key", apptest.DrawA)
		}
		api.Post("/admin/api/payouts/hold", `{"reason":"audit"}`).Want(200, `{}`)
		const dashboard = "/admin/api/dashboard/spring"
		apptest.Eventually(t, "the draws are saved", func() bool { return api.Get(dashboard).Text("activity.refusals.sold_out") == "1" })
		board := api.Get(dashboard).Want(200, `{"state":"live","until":"2027-02-01T04:00:00Z","wins":3,"stock":24,"redeemed":0,
			"holds":[{"by":"ann"}],"prizes":[{"name":"福卡","issued":3,"stock":24}]}`)
		if got := board.Text("activity.steps.60.draws"); got != "3" {
			t.Errorf("the last minute has %s draws", got)
		}
		api.Get(dashboard+"/districts?limit=1").Want(200,
			`{"districts":[{"name":"东区","left":0,"stock":3}],"next_cursor":"1","percents":{"east":0,"01001":100}}`)
		api.Get(dashboard+"/districts?cursor=1").Want(200, `{"districts":[{"name":"West","left":3}],"next_cursor":null}`)
		api.Get(dashboard+"/districts?cursor=9").Want(200, `{"districts":[]}`)
		api.Get(dashboard+"/districts?cursor=-1").Refused(400, "invalid_request", "cursor")
		api.Get(dashboard+"?range=year").Refused(400, "invalid_request", "range")
		api.Get(dashboard+"s").Refused(404, "not_found", "springs")

		apptest.Eventually(t, "the node reports", func() bool { return api.Get("/admin/api/status").Text("nodes.0.sets.0.keys") == "3" })
		api.Get("/admin/api/status").Want(200, `{"nodes":[{"silent":false,"collector_stale":false,"parts":[{},{}]}],
			"endpoints":[{"endpoint":"default","pending":3}],"holds":[{"reason":"audit"}],"parked_bills":0}`)
	})
}
