package node_test

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/lottery"
)

// fair has every kind of prize, each in a task that always gives it.
const fair = `id: spring
name: 春节
time_zone: Asia/Shanghai
start: 2027-02-01 00:00
end: 2027-02-03 00:00
currency: CNY
merchants: [{id: cafe, name: Café}]
prizes:
  - {id: cash, name: 现金, kind: cash, min: 0.30, max: 8.88}
  - {id: latte, kind: coupon, merchant: cafe}
  - {id: gift, kind: coupon, codes: imported}
  - {id: card, name: 福卡, kind: item}
tasks:
  - {id: cash, pois: shops, per: [district], drops: [{prize: cash, chance: 1, stock: 10, budget: 20}]}
  - {id: cups, pois: shops, drops: [{prize: latte, chance: 1, stock: 10}]}
  - {id: gifts, pois: shops, drops: [{prize: gift, chance: 1, stock: 10}]}
  - {id: rain, pois: shops, drops: [{prize: card, chance: 1, stock: 100000}]}
  - {id: air, pois: shops, drops: [{prize: card, chance: 0.000001, stock: 1}]}
`

var fairAccount = admin.Credentials{Name: "kim", Password: "a password for tests"}

func drawIn(task string) string { return apptest.Edit(apptest.DrawA, "rain", task) }

// openFair has three players try every task, and settles some of their orders.
func openFair(t *testing.T, settings node.Settings) *apptest.Node {
	n := apptest.Start(t, settings)
	n.ImportDistricts(apptest.Districts)
	n.ImportPOIs("shops", apptest.Shops)
	n.Apply(fair)
	n.Refresh()
	_, err := n.Stores().Ledger.ImportCodes(t.Context(), strings.NewReader("code\nGIFT-1\nGIFT-2\nGIFT-3\nGIFT-4\n"), lottery.CodeOptions{Campaign: "spring", Prize: "gift"})
	apptest.Must(t, err)
	c, awards := n.Admin(admin.Grant{Name: "setup", Role: admin.Owner}), map[string]string{}
	for _, player := range []string{"ann", "01001", "阿宝"} {
		for _, task := range []string{"cash", "cups", "gifts", "rain", "air"} {
			awards[player+" "+task] = n.Draw(player, task, drawIn(task)).Want(200, `{}`).Text("id")
		}
	}
	for path, body := range map[string]string{
		"/orders/" + awards["ann cash"] + "/paid":  `{"reference":"to \"ann\", planned"}`,
		"/orders/" + awards["阿宝 cash"] + "/failed": `{"reason":"no account"}`,
		"/coupons/redeem": `{"code":"GIFT-1","note":"shown by ann"}`,
		"/players/block":  `{"user":"01001"}`,
		"/accounts":       `{"name":"kim","role":"viewer","password":"` + fairAccount.Password + `"}`,
	} {
		c.Post("/admin/api"+path, body).Want(200, `{}`)
	}
	return n
}

func backUp(t *testing.T, settings node.Settings) []byte {
	t.Helper()
	var file bytes.Buffer
	_, err := node.Backup(t.Context(), settings, &file)
	apptest.Must(t, err)
	return file.Bytes()
}

func restore(t *testing.T, settings node.Settings, file []byte) error {
	settings.Now = func() time.Time { return apptest.Time(t, apptest.FirstRound) }
	_, err := node.Restore(t.Context(), settings, apptest.Owner(), bytes.NewReader(file), int64(len(file)))
	return err
}

// carryOn wants a restored node at a standstill, and ends that.
func carryOn(t *testing.T, n *apptest.Node) {
	t.Helper()
	n.Refresh()
	n.Draw("early", "k", apptest.DrawA).Refused(409, "not_live", "paused")
	c := n.Admin(admin.Grant{Name: "restorer", Role: admin.Operator})
	c.Post("/admin/api/campaigns/spring/resume", `{}`).Want(200, `{"changed":true}`)
	c.Post("/admin/api/payouts/release", `{}`).Want(200, `{"changed":true}`)
}

func verify(t *testing.T, n *apptest.Node) lottery.Audit {
	t.Helper()
	audit, err := n.Stores().Ledger.Verify(t.Context(), func(fault lottery.Fault) { t.Errorf("verify: %+v", fault) })
	apptest.Must(t, err)
	return audit
}
