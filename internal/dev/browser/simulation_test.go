package browser

import (
	"fmt"
	"testing"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/dev/apptest"
)

// Tickets are granted on a Monday, and spent on the Tuesday at places that are not imported.
const ticketsForMembers = `
id: wheel
name: Wheel
time_zone: Asia/Shanghai
start: 2027-02-01 00:00
end: 2027-02-03 00:00
rounds: ["08:00-20:00"]
prizes: [{id: ticket, name: 抽奖券, kind: item}, {id: mug, name: Mug, kind: item, per_user: 1}]
tasks:
  - {id: purchase, claim: grant, days: [mon], drops: [{prize: ticket, chance: 1, stock: 9000}]}
  - {id: wheel, name: "<b>Lucky wheel</b>", pois: cafes, per: [poi], days: [tue], audience: [member], costs: {ticket: 1}, drops: [{prize: mug, chance: 1, stock: 5}]}
`

func TestTheSimulationShowsItemsAndRefusals(t *testing.T) {
	t.Parallel()
	n, b := operatorInTown(t)
	api := n.Admin(admin.Grant{Name: "colleague", Role: admin.Operator})
	add := func(file string) string {
		return api.Post("/admin/api/drafts", fmt.Sprintf(`{"file":%q}`, file)).Want(200, `{}`).Text("id")
	}
	b.Open(n.URL + "/admin/campaigns/drafts/" + add(apptest.Campaign) + "/simulation?players=10&grants=x")
	b.Until(`document.querySelector("#wins") && !document.querySelector("#grants, #members, #items")`)

	draft := add(ticketsForMembers)
	b.Open(n.URL + "/admin/campaigns/drafts/" + draft + "/simulation")
	b.Fill("players", "100", "grants", "NaN", "members", "101")
	b.Follow("#simulate")
	b.See("#grants-note", "from 0 to 1,000")
	b.See("#members-note", "from 0 to 100")
	b.Fill("grants", "3", "members", "20%")
	b.Follow("#simulate")
	b.See("#draws", "320")
	b.See("#refused", "20")
	b.See("#refusals", "At a limit on wins or tries")
	b.See("#items", "<b>Lucky wheel</b>")
	b.See("#items", "280")
	b.Survey("draft-simulation-items")

	route := "/admin/api/drafts/" + draft + "/simulate"
	api.Post(route, `{"players":100}`).Want(200, `{"report":{"grants":100,"tasks":[{"players":50,"could_afford":50}],"items":[{"spent":50,"left":50}]}}`)
	api.Post(route, `{"players":100,"grants_per_day":0}`).Want(200, `{"report":{"draws":0}}`)
	api.Post(route, `{"members_percent":-1}`).Refused(400, "invalid_request", "share of members")
}
