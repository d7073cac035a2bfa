package api_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/internal/testrig"
)

const rally = `id: spring
name: Rally
time_zone: Asia/Shanghai
start: 2027-02-01 00:00
end: 2027-02-03 00:00
rounds: ["11:00-12:00", "19:00-21:00"]
test: true
currency: CNY
limits: {tries_per_day: 30}
merchants: [{id: cafe, name: Café}]
prizes:
  - {id: stamp, kind: item}
  - {id: cash, kind: cash, min: 1, max: 5, step: 1}
  - {id: latte, kind: coupon, merchant: cafe, valid_for: 7d, redeem_at: shops}
tasks:
  - {id: booths, pois: shops, claim: scan, drops: [{prize: stamp, chance: 1, stock: 99}]}
  - {id: swap, claim: anywhere, costs: {stamp: 2}, drops: [{prize: latte, chance: 1, stock: 9}]}
  - {id: gift, claim: grant, drops: [{prize: stamp, chance: 1, stock: 9}]}
  - {id: tuesday, pois: shops, claim: [near, scan], claim_radius: 30, requires: {stamp: 1}, days: [tue], drops: [{prize: cash, chance: 1, stock: 9, budget: 20}]}
`

// openWith makes campaigns live in the town.
func openWith(n *apptest.Node, campaigns ...string) *apptest.Node {
	n.ImportDistricts(apptest.Districts)
	n.ImportPOIs("shops", apptest.Shops)
	for _, campaign := range campaigns {
		n.Apply(campaign)
	}
	n.Refresh()
	return n
}

func TestStampsAreScannedAndSwapped(t *testing.T) {
	t.Parallel()
	n, ann := openWith(apptest.Start(t, node.Settings{}), rally), apptest.Bearer("ann")
	code, err := n.Stores().Ledger.PointCodes(t.Context(), "spring", "booths")
	apptest.Must(t, err)
	scan := func(poi, code string) string {
		return `{"campaign":"spring","task":"booths","poi":"` + poi + `","code":"` + code + `"}`
	}
	const swap = `{"campaign":"spring","task":"swap"}`

	wantInvalid(n.Draw("ann", "1", scan("", code("a"))), "poi")
	wantInvalid(n.Draw("ann", "1", `{"campaign":"spring","task":"tuesday","poi":"a"}`), "lat")
	wantInvalid(n.Draw("ann", "1", `{"campaign":"spring","task":"swap","datum":"mars"}`), "datum")
	n.Draw("ann", "1", scan("a", code("b"))).Refused(409, "wrong_code", "not the point's code")
	n.Draw("ann", "1", `{"campaign":"spring","task":"gift"}`).Refused(403, "not_eligible", "operator")
	n.Draw("ann", "1", scan("a", strings.ToLower(code("a")))).Want(200, `{"award":{"prize":"stamp","test":true,"redeem_at":null}}`)
	n.Draw("ann", "2", swap).Want(409, `{"code":"missing_items","missing":[{"prize":"stamp","count":1}]}`)
	n.Draw("ann", "2", scan("b", code("b"))).Want(200, `{"award":{"count":2}}`)
	n.Draw("ann", "3", swap).Want(200, `{"award":{"prize":"latte","poi":"","redeem_at":"shops","expires_at":"2027-02-08T03:30:00Z"}}`)

	n.Get("/v1/me/items", ann).Want(200, `{"items":[{"prize":"stamp","count":0}]}`)
	n.Get("/v1/me/tries?campaign=spring", ann).Want(200, `{"tries":[{"poi":"a","left":0,"unlimited":null},{"poi":"b","left":0},
		{"task":"swap","poi":"","left":1000000,"unlimited":true}]}`)
}

func TestADrawNeedsATokenThatMeetsTheAudience(t *testing.T) {
	t.Parallel()
	n := town(t, "pois: shops", "pois: shops\n    audience: [member, staff]")
	n.Draw("ann", "k", apptest.DrawA).Refused(403, "not_eligible", "groups")
	n.Do(http.MethodPost, "/v1/draws", apptest.DrawA, apptest.Bearer("ann", "guest", "staff"), "Idempotency-Key: k").Want(200, won)
}

func TestCampaignsSayWhatEachTaskNeeds(t *testing.T) {
	t.Parallel()
	openWith(apptest.Start(t, node.Settings{}), rally).Get("/v1/campaigns").Want(200, `{"campaigns":[{"test":true,"tries_per_day":30,"days":null,"rounds":[{},{},{},{}],
		"prizes":[{"step":null},{"step":100},{"valid_for":604800,"redeem_at":"shops"}],
		"tasks":[{"claim":["scan"],"claim_radius":null,"tries":1,"unlimited":null,"rounds":null,"costs":null},
			{"claim":["anywhere"],"costs":[{"prize":"stamp","count":2}],"tries":1000000,"unlimited":true},
			{"claim":["grant"]},
			{"claim":["near","scan"],"claim_radius":30,"requires":[{"prize":"stamp","count":1}],"days":["tue"],"rounds":[{"start":"2027-02-02T11:00:00+08:00"},{}]}]}]}`)
}

func TestAllTriesSpanTheRounds(t *testing.T) {
	t.Parallel()
	test := func(_ *testing.T, n *apptest.Node) {
		const tries = "/v1/me/tries?campaign=spring"
		ann := apptest.Bearer("ann")
		n.OpenTown("chance: 1", "chance: 0.000001", "prizes:", "limits: {tries_per_day: 9}\nprizes:")
		n.Draw("ann", "1", apptest.DrawA).Want(200, `{"result":"missed"}`)
		n.SetTime("2027-02-01T13:00:00+08:00")
		n.Get(tries, ann).Want(200, `{"tries":[]}`)
		n.Get(tries+"&all=true", ann).Want(200, `{"tries":[{"poi":"a","left":1}]}`)
		n.SetTime("2027-02-01T19:00:00+08:00")
		n.Draw("ann", "2", drawC).Want(200, `{"result":"missed"}`)
		n.Get(tries+"&all=false", ann).Want(200, `{"tries":[{"poi":"c","left":0}]}`)
		n.Get(tries+"&all=true", ann).Want(200, `{"tries":[{"poi":"a","left":1},{"poi":"c","left":0}]}`)
		n.Get(tries+"&all=true", apptest.Bearer("bo")).Want(200, `{"tries":[]}`)
		wantInvalid(n.Get(tries+"&all=yes", ann), "all")
	}
	apptest.EachDatabase(t, test)
	t.Run("redis", func(t *testing.T) {
		test(t, apptest.Start(t, node.Settings{DatabaseURL: testrig.MySQLURL(t), Cluster: node.ClusterSettings{RedisURL: testrig.RedisClusterURL(t)}}))
	})
}
