package node_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/app/token"
	"github.com/redrain/redrain/internal/dev/apptest"
	double "github.com/redrain/redrain/internal/testrig/wechatdouble"
)

const autumn = `id: autumn
name: Autumn
time_zone: Asia/Shanghai
start: 2027-02-01 00:00
end: 2027-02-03 00:00
currency: CNY
prizes: [{id: cash, kind: cash, min: 1, max: 2, payout: wechat}]
tasks: [{id: rain, pois: shops, tries: 3, drops: [{prize: cash, chance: 1, stock: 10, budget: 15}]}]
`

var drawInAutumn = apptest.Edit(apptest.DrawA, "spring", "autumn")

func bearerOfWei(t *testing.T, n *apptest.Node) string {
	signed, err := n.Stores().Tokens.Sign(token.Player{ID: "wei", OpenID: "oWei"}, time.Hour)
	apptest.Must(t, err)
	return "Authorization: Bearer " + signed
}

// openRestoredFair adds to the fair a paid and an open bill, orders in doubt,
// a pause, a hold, a draft and an erased player.
func openRestoredFair(t *testing.T) *apptest.Node {
	pay := double.Start(t, func() time.Time { return apptest.Time(t, apptest.FirstRound) })
	n := openFair(t, node.Settings{WeChat: apptest.PayThrough(pay)})
	n.Apply(autumn)
	n.Refresh()
	wei := bearerOfWei(t, n)
	win := func(key string) string {
		return n.Do(http.MethodPost, "/v1/draws", drawInAutumn, wei, "Idempotency-Key: "+key).Want(200, won).Text("id")
	}
	collect := func(award string) string {
		return n.Do(http.MethodPost, "/v1/me/awards/"+award+"/collect", "", wei).Want(200, `{}`).Text("wechat.package")
	}
	header, body := pay.Callback(pay.Confirm(collect(win("paid"))), double.Fault{}, nil)
	apptest.Must(t, n.Stores().WeChat.Callback(t.Context(), header, body))
	collect(win("open"))
	win("uncollected")
	n.Draw("leaver", "k", drawIn("cups")).Want(200, won)
	n.Stop()

	n = apptest.Start(t, node.Settings{DataDir: n.Settings.DataDir}) // which cannot ask WeChat Pay
	_, err := n.Stores().Desk.AfterRestore(t.Context(), apptest.Owner(), admin.Restoration{CopiedAt: n.Now()})
	apptest.Must(t, err)
	c := n.Admin(admin.Grant{Name: "mender", Role: admin.Operator})
	for _, change := range [][2]string{
		{"/campaigns/spring/resume", `{}`}, {"/payouts/release", `{}`}, {"/payouts/hold", `{"campaign":"autumn","reason":"审计"}`},
		{"/drafts", `{"from":"spring"}`}, {"/players/erase", `{"user":"leaver"}`},
	} {
		c.Post("/admin/api"+change[0], change[1]).Want(200, `{}`)
	}
	return n
}
