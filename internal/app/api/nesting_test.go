package api_test

import (
	"fmt"
	"testing"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/lottery"
)

const drawC = `{"campaign":"spring","task":"rain","poi":"c","lat":31.2,"lng":121.45}`

// cityFirst runs a task on the city, and then imports the districts that lie in it.
func cityFirst(n *apptest.Node, edits ...string) *apptest.Node {
	n.ImportDistricts(apptest.City)
	n.ImportPOIs("shops", apptest.Shops)
	n.Apply(apptest.Edit(apptest.Campaign, edits...))
	n.ImportDistricts(apptest.Districts)
	n.Refresh()
	return n
}

// winIn wins an award that names a district.
func winIn(n *apptest.Node, district, player, draw string) {
	id := n.Draw(player, "1", draw).Want(200, `{"result":"won"}`).Text("id")
	n.Admin(admin.Grant{Name: "viewer-" + player, Role: admin.Owner}).Get("/admin/api/orders/"+id).Want(200, `{"district":"`+district+`"}`)
}

func verified(t *testing.T, n *apptest.Node) {
	t.Helper()
	_, err := n.Stores().Ledger.Verify(t.Context(), func(fault lottery.Fault) { t.Errorf("verify finds %+v", fault) })
	apptest.Must(t, err)
}

func TestFinerBoundariesLeavePointsLiveAndInTheirPools(t *testing.T) {
	t.Parallel()
	for name, edits := range map[string][]string{
		"listed, one pool":      {"per: [district, round]", "districts: [city]"},
		"listed, its own pools": {"per: [district, round]", "per: [district]\n    districts: [city]"},
		"pools found by apply":  nil,
	} {
		t.Run(name, func(t *testing.T) {
			apptest.EachDatabase(t, func(t *testing.T, n *apptest.Node) {
				cityFirst(n, edits...)
				n.Get(nearby).Want(200, `{"points":[{"poi":"a"},{"poi":"b"}]}`)
				winIn(n, "east", "ann", apptest.DrawA)
				winIn(n, "01001", "bob", drawC)
				n.Refresh()
				n.Get("/v1/district?"+apptest.NearA).Want(200, `{"id":"east","remaining":1,"tasks":[{"drops":[{"remaining":1,"shared":true}]}]}`)
				n.Get("/v1/districts").Want(200, `{"districts":[{"id":"01001","remaining":1},{"id":"city","remaining":1},{"id":"east","remaining":1}]}`)

				n.Draw("cai", "1", drawC).Want(200, `{"result":"won"}`)
				n.Draw("dan", "1", apptest.DrawA).Refused(409, "sold_out", "gone")
				n.Refresh()
				n.Get(nearby).Want(200, `{"points":[]}`)
				verified(t, n)
			})
		})
	}
}

func TestAPointDrawsFromTheSmallestListedDistrict(t *testing.T) {
	t.Parallel()
	n := apptest.Start(t, node.Settings{})
	n.ImportDistricts(apptest.City)
	n.OpenTown("per: [district, round]", "per: [district]\n    districts: [city, east]")
	for player := range 3 {
		n.Draw(fmt.Sprint(player), "1", apptest.DrawA).Want(200, `{"result":"won"}`)
	}
	n.Draw("ann", "1", apptest.DrawA).Refused(409, "sold_out", "gone") // the city's pool is no reserve
	n.Draw("ann", "2", drawC).Want(200, `{"result":"won"}`)
	n.Refresh()
	n.Get(nearby).Want(200, `{"points":[]}`)
	n.Get("/v1/districts/east").Want(200, `{"tasks":[{"drops":[{"remaining":0,"shared":null}]}]}`)
	n.Get("/v1/districts/01001").Want(200, `{"tasks":[{"drops":[{"remaining":2,"shared":true}]}]}`)
	n.Get("/v1/districts/city").Want(200, `{"tasks":[{"drops":[{"remaining":2,"shared":null}]}]}`)
	verified(t, n)
}

func TestADistrictAcrossTwoListedOnesShowsBothPools(t *testing.T) {
	t.Parallel()
	n := town(t)
	n.ImportDistricts(apptest.Box("lane", 121.44, 31.17, 121.53, 31.21))
	n.Refresh()
	winIn(n, "lane", "ann", drawC)
	n.Refresh()
	n.Get("/v1/districts/lane").Want(200, `{"remaining":5,"tasks":[{"drops":[{"remaining":5,"shared":true}]}]}`)
	n.Get("/v1/districts/01001").Want(200, `{"remaining":2}`)
}
