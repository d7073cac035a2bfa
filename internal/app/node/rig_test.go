package node_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/internal/testrig"
	"github.com/redrain/redrain/lottery"
)

// everyPrize has every kind of prize, each in a task that always gives it.
const everyPrize = `id: spring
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

var keptAccount = admin.Credentials{Name: "kim", Password: "a password for tests"}

func drawIn(task string) string { return apptest.Edit(apptest.DrawA, "rain", task) }

// playEveryPrize has three players try every task, and settles some of their orders.
func playEveryPrize(t *testing.T, settings node.Settings) *apptest.Node {
	n := apptest.Start(t, settings)
	n.ImportDistricts(apptest.Districts)
	n.ImportPOIs("shops", apptest.Shops)
	n.Apply(everyPrize)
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
		"/accounts":       `{"name":"kim","role":"viewer","password":"` + keptAccount.Password + `"}`,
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

// resumeAll checks that a restored node is paused and holds payouts, and lifts both.
func resumeAll(t *testing.T, n *apptest.Node) {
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

func eachTarget(t *testing.T, prefix string, test func(*testing.T, node.Settings)) {
	t.Run(prefix+"sqlite", func(t *testing.T) { test(t, node.Settings{DataDir: t.TempDir()}) })
	t.Run(prefix+"mysql", func(t *testing.T) {
		t.Parallel() // a restore watches the database for seconds
		test(t, node.Settings{DataDir: t.TempDir(), DatabaseURL: testrig.MySQLURL(t)})
	})
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Fatalf("got %v, want an error with %q", err, words)
	}
}

func execute(t *testing.T, database string, statements ...string) {
	t.Helper()
	db, err := sqldb.OpenMySQL(database)
	apptest.Must(t, err)
	defer db.Close()
	for _, statement := range statements {
		_, err := db.ExecContext(t.Context(), statement)
		apptest.Must(t, err)
	}
}

func readFile(t *testing.T, dir, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, name))
	apptest.Must(t, err)
	return content
}

func reader(n *apptest.Node) *apptest.Client {
	return n.Admin(admin.Grant{Name: "reader", Role: admin.Operator})
}
