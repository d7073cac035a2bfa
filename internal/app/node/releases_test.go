package node_test

import (
	"bytes"
	"flag"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/app/token"
	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/internal/sqldb"
	double "github.com/redrain/redrain/internal/testrig/wechatdouble"
)

const keptStores = "../../../testdata/stores"

var keep = flag.String("keep", "", "write a store of this version to testdata/stores/`NAME`")

// keptAnswers names the files of a kept store. Later releases may add fields to these answers, and change none.
var keptAnswers = map[string]string{
	"books.json":  "/admin/api/campaigns/spring/books",
	"bills.json":  "/admin/api/players/timeline?user=wei",
	"drafts.json": "/admin/api/drafts",
	"holds.json":  "/admin/api/payouts/holds",
	"orders.json": "/admin/api/orders",
	"player.json": "/admin/api/players/timeline?user=ann",
	"points.json": "/admin/api/sets/shops/points",
}

func TestKeepAStoreOfThisVersion(t *testing.T) {
	if *keep == "" {
		t.Skip("needs -keep NAME")
	}
	dir := filepath.Join(keptStores, *keep)
	apptest.Must(t, os.MkdirAll(keptStores, 0o750))
	apptest.Must(t, os.Mkdir(dir, 0o750)) // a store that was released never changes
	save := func(name string, content []byte) {
		apptest.Must(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	n := playAndRestore(t)
	save("secret.txt", []byte(ownSecret(t, n)))
	save("store.backup", backUp(t, n.Settings))
	c := n.Admin(admin.Grant{Name: "keeper", Role: admin.Operator})
	for name, path := range keptAnswers {
		save(name, []byte(c.Get(path).Want(200, `{}`).Body))
	}
	n.Stop()
	ledger, err := sqldb.OpenSQLite(t.Context(), filepath.Join(n.Settings.DataDir, "ledger.db"))
	apptest.Must(t, err)
	ledger.MustExec("DELETE FROM members; VACUUM") // they name this host
	apptest.Must(t, ledger.Close())
	for _, name := range []string{"config.db", "ledger.db"} {
		save(name, readFile(t, n.Settings.DataDir, name))
	}
}

// ownSecret is the app secret that the database makes for a node that is given none.
func ownSecret(t *testing.T, n *apptest.Node) string {
	secret, err := n.Stores().Campaigns.Secret(t.Context(), "app")
	apptest.Must(t, err)
	return secret
}

func TestTheStoresOfAllReleasesOpen(t *testing.T) {
	t.Parallel()
	releases, err := os.ReadDir(keptStores)
	if err != nil || len(releases) == 0 {
		t.Fatalf("no store is kept: %v", err)
	}
	for _, release := range releases {
		dir := filepath.Join(keptStores, release.Name())
		t.Run(release.Name()+"/files", func(t *testing.T) {
			data := t.TempDir()
			apptest.Must(t, os.CopyFS(data, os.DirFS(dir)))
			wantKeptAnswers(t, apptest.Start(t, node.Settings{DataDir: data}), dir)
		})
		eachTarget(t, release.Name()+"/backup into ", func(t *testing.T, settings node.Settings) {
			apptest.Must(t, restore(t, settings, readFile(t, dir, "store.backup")))
			n := apptest.Start(t, settings)
			resumeAll(t, n)
			wantKeptAnswers(t, n, dir)
		})
	}
}

func wantKeptAnswers(t *testing.T, n *apptest.Node, dir string) {
	c := reader(n)
	for name, path := range keptAnswers {
		c.Get(path).Want(200, string(bytes.TrimSpace(readFile(t, dir, name))))
	}
	// What later releases add must say that nothing was a test, or spent.
	if books := c.Get(keptAnswers["books.json"]); books.Text("test") != "" || books.Text("total.test_cash") != "" {
		t.Errorf("the books have become a test's: %s", books.Body)
	}
	n.Get("/v1/me/items", apptest.Bearer("ann")).Want(200, `{"items":[{"prize":"card","count":1}]}`)
	if ownSecret(t, n) != string(readFile(t, dir, "secret.txt")) {
		t.Error("the app secret has changed")
	}
	wantSignIn(t, n)
	n.Refresh()
	n.Do(http.MethodPost, "/v1/draws", drawInAutumn, bearerOfWei(t, n), "Idempotency-Key: new").Refused(409, "not_live", "paused")
	n.Get("/v1/district?"+apptest.NearA).Want(200, `{"id":"east"}`)
	n.Draw("ann", "cash", drawIn("cash")).Want(200, `{"award":{"kind":"cash"}}`)
	n.Draw("newcomer", "k", drawIn("gifts")).Want(200, `{"award":{"code":"GIFT-4"}}`)
	verify(t, n)
}

func wantSignIn(t *testing.T, n *apptest.Node) {
	browser := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	answer, err := browser.PostForm(n.URL+"/admin/signin", url.Values{"name": {keptAccount.Name}, "password": {keptAccount.Password}})
	apptest.Must(t, err)
	defer answer.Body.Close()
	if answer.StatusCode != http.StatusSeeOther || len(answer.Cookies()) == 0 {
		t.Errorf("the kept account cannot sign in: %s", answer.Status)
	}
}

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

// playAndRestore adds to playEveryPrize a paid and an open bill, orders in doubt,
// a pause, a hold, a draft and an erased player.
func playAndRestore(t *testing.T) *apptest.Node {
	pay := double.Start(t, func() time.Time { return apptest.Time(t, apptest.FirstRound) })
	n := playEveryPrize(t, node.Settings{WeChat: apptest.PayThrough(pay)})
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
