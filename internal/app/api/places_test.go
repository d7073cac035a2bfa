package api_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/lottery"
	"github.com/redrain/redrain/poi"
)

func setPaused(t testing.TB, n *apptest.Node, id string, paused bool) {
	_, err := n.Stores().Ledger.SetPointPaused(t.Context(), lottery.Point{Campaign: "spring", Task: "rain", POI: id}, paused)
	apptest.Must(t, err)
	n.Refresh()
}

func TestAPlaceLeavesTheMapByItself(t *testing.T) {
	t.Parallel()
	apptest.EachDatabase(t, func(t *testing.T, n *apptest.Node) {
		n.OpenTown("per: [district, round]", "per: [poi, round]\n    weights: {b: 4}", "stock: 3", "stock: 1")
		want := func(nearest string, east int) {
			t.Helper()
			n.Get(nearby+"&radius=5000&limit=1").Want(200, `{"points":[`+nearest+`]}`)
			n.Get("/v1/districts/east").Want(200, fmt.Sprintf(`{"tasks":[{"drops":[{"remaining":%d,"shared":null}]}]}`, east))
		}
		want(`{"poi":"a"}`, 5)
		n.Draw("ann", "1", apptest.DrawA).Want(200, won)
		n.Refresh()
		want(`{"poi":"b"}`, 4)
		n.Get(pointA).Want(200, `{"live":false}`)

		n.ImportPOIs("shops", apptest.Shops+"0,New,31.1774276,121.5272106\naa,New,31.1774276,121.5272106\nz,New,31.1774276,121.5272106\n")
		n.Refresh()
		want(`{"poi":"b"}`, 4)
		n.Get(pointA+"a").Refused(404, "not_found", "no point")

		setPaused(t, n, "b", true)
		want("", 0)
		n.Get("/v1/districts").Want(200, `{"districts":[{"id":"01001","remaining":1},{"id":"east","remaining":0}]}`)
		n.SetTime("2027-02-01T19:00:00+08:00") // with no refresh
		want(`{"poi":"a"}`, 1)
		setPaused(t, n, "b", false)
		setPaused(t, n, "a", true)
		want(`{"poi":"b"}`, 4)

		n.ImportPOIs("shops", apptest.Edit(apptest.Shops, "b,Books", "b2,Books"))
		n.Refresh()
		want("", 0)
	})
}

func TestAPlaceStaysWhileAnyOfItsDropsCanBeWon(t *testing.T) {
	t.Parallel()
	n := town(t, "per: [district, round]", "per: [poi]",
		"prizes:", "merchants: [{id: cafe, name: Café}]\nprizes:\n  - {id: latte, kind: coupon, merchant: cafe, expires: 2027-02-01 11:45}",
		"chance: 1, stock: 3}", "chance: 1, stock: 1}\n      - {prize: latte, fallback: true, stock: 2}")
	n.Draw("ann", "1", apptest.DrawA).Want(200, `{"award":{"prize":"card"}}`)
	n.Refresh()
	n.Get(nearby).Want(200, `{"points":[{"poi":"a"},{"poi":"b"}]}`)
	n.Get("/v1/districts/east").Want(200, `{"tasks":[{"drops":[{"remaining":1},{"remaining":4}]}]}`)
	n.SetTime("2027-02-01T11:45:00+08:00")
	n.Get(nearby).Want(200, `{"points":[{"poi":"b"}]}`)
	n.Get("/v1/districts/east").Want(200, `{"remaining":1}`)
}

func TestAListedDistrictSumsThePlacesOfItsParts(t *testing.T) {
	t.Parallel()
	n := cityFirst(apptest.Start(t, node.Settings{}), "per: [district, round]", "per: [poi]\n    districts: [city]")
	n.Get("/v1/districts/city").Want(200, `{"tasks":[{"drops":[{"remaining":9,"shared":true}]}]}`)
	n.Get("/v1/districts/east").Want(200, `{"tasks":[{"drops":[{"remaining":6,"shared":null}]}]}`)
}

func TestAPausedPlaceOfAnyTaskLeavesTheMap(t *testing.T) {
	t.Parallel()
	n := town(t)
	setPaused(t, n, "a", true)
	n.Get(nearby+"&limit=1").Want(200, `{"points":[{"poi":"b"}]}`)
	n.Get(pointA).Want(200, `{"live":false}`)
	n.Get("/v1/campaigns").Want(200, `{"campaigns":[{"paused":false,"tasks":[{"paused":false}]}]}`)
	setPaused(t, n, "a", false)
	n.Get(nearby+"&limit=1").Want(200, `{"points":[{"poi":"a"}]}`)
}

func TestWeightsMultiplyADistrictsCount(t *testing.T) {
	t.Parallel()
	const per = "per: [district, round]"
	town(t, per, per+"\n    weights: points").Get("/v1/districts").Want(200, `{"districts":[{"remaining":3},{"remaining":6}]}`)
	n := town(t, per, per+"\n    weights: {east: 0}")
	n.Get("/v1/districts").Want(200, `{"districts":[{"remaining":3},{"remaining":0}]}`)
	n.Get(nearby).Want(200, `{"points":[]}`)
}

func TestATaskThatLosesItsPointsLeavesTheMap(t *testing.T) {
	t.Parallel()
	n := town(t)
	n.Apply(apptest.Edit(apptest.Campaign, "pois: shops", "claim: anywhere", "district, ", ""))
	n.Refresh()
	n.Get(nearby).Want(200, `{"points":[]}`)
	n.Get("/v1/districts").Want(200, `{"districts":[]}`)
	n.Get(pointA).Refused(404, "not_found", "no point")
}

func TestAPointShowsItsAttributes(t *testing.T) {
	t.Parallel()
	n := town(t, "pois: shops", "pois: shops\n    districts: [east]")
	n.Get(pointA).Want(200, `{"campaign":"spring","task":"rain","poi":"a","name":"Tea","lat":31.1774276,"lng":121.5272106,"live":true,"attributes":{}}`)
	file := "id,name,lat,lng,clue,owner\na,Tea,31.1774276,121.5272106,<b>二楼</b>,Ann\nc,Toys,31.2,121.45,,Bo\n"
	_, err := n.Stores().Places.ImportPOIs(t.Context(), strings.NewReader(file), poi.ImportOptions{Set: "shops", Attributes: "clue"})
	apptest.Must(t, err)
	n.Refresh()
	n.Get(pointA).Want(200, `{"attributes":{"clue":"<b>二楼</b>","owner":null}}`)
	if got, want := n.Get(pointA+"&datum=gcj02").Text("lng"), n.Get(nearby+"&datum=gcj02&radius=2000").Text("points.0.lng"); got != want {
		t.Errorf("the point is at %s, and in nearby at %s", got, want)
	}
	n.Get("/v1/point?campaign=spring&task=rain&poi=c").Refused(404, "not_found", "no point") // outside the task's districts
	n.Get("/v1/point?campaign=spring&task=rain&poi=b").Refused(404, "not_found", "no point")
	for query, field := range map[string]string{
		"": "campaign", "campaign=spring": "task", "campaign=spring&task=rain": "poi", "campaign=spring&task=rain&poi=a&datum=mars": "datum",
	} {
		wantInvalid(n.Get("/v1/point?"+query), field)
	}
}
