package node_test

import (
	"bytes"
	"flag"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/internal/testrig"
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

func reader(n *apptest.Node) *apptest.Client {
	return n.Admin(admin.Grant{Name: "reader", Role: admin.Operator})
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
	n := openRestoredFair(t)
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

func readFile(t *testing.T, dir, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, name))
	apptest.Must(t, err)
	return content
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
			carryOn(t, n)
			wantKeptAnswers(t, n, dir)
		})
	}
}

func wantKeptAnswers(t *testing.T, n *apptest.Node, dir string) {
	c := reader(n)
	for name, path := range keptAnswers {
		c.Get(path).Want(200, string(bytes.TrimSpace(readFile(t, dir, name))))
	}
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

func eachTarget(t *testing.T, prefix string, test func(*testing.T, node.Settings)) {
	t.Run(prefix+"sqlite", func(t *testing.T) { test(t, node.Settings{DataDir: t.TempDir()}) })
	t.Run(prefix+"mysql", func(t *testing.T) {
		t.Parallel() // a restore watches the database for seconds
		test(t, node.Settings{DataDir: t.TempDir(), DatabaseURL: testrig.MySQLURL(t)})
	})
}

func wantSignIn(t *testing.T, n *apptest.Node) {
	browser := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	answer, err := browser.PostForm(n.URL+"/admin/signin", url.Values{"name": {fairAccount.Name}, "password": {fairAccount.Password}})
	apptest.Must(t, err)
	defer answer.Body.Close()
	if answer.StatusCode != http.StatusSeeOther || len(answer.Cookies()) == 0 {
		t.Errorf("the kept account cannot sign in: %s", answer.Status)
	}
}
