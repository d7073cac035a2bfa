package node_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/app/api"
	"github.com/redrain/redrain/internal/app/cluster"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/app/token"
	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/internal/limit"
	"github.com/redrain/redrain/internal/testrig"
	"github.com/redrain/redrain/lottery"
)

var tooFar = apptest.Edit(apptest.DrawA, `"a"`, `"b"`)

func member(database string, follow ...string) node.Settings {
	return node.Settings{DatabaseURL: database, Cluster: node.ClusterSettings{Secret: "a secret for the cluster", Follow: follow}}
}

func awaitName(t *testing.T, n *apptest.Node, name string) {
	t.Helper()
	apptest.Eventually(t, "the campaign is named "+name, func() bool { return n.Get("/v1/campaigns").Text("campaigns.0.name") == name })
}

func TestAFollowerThatIsCutOffServesAndObeysTheLedger(t *testing.T) {
	t.Parallel()
	database := testrig.MySQLURL(t)
	builder := apptest.Start(t, member(database)).OpenTown()
	line := testrig.NewProxy(t, builder.URL)
	// With the POIs gone from the database, they can only have come from the builder.
	execute(t, database, "DELETE FROM poi_chunks")
	follower := apptest.Start(t, member(database, line.URL))
	awaitName(t, follower, "春节")

	line.Cut()
	follower.Stop()
	follower = apptest.Start(t, follower.Settings)
	follower.Get("/v1/nearby?"+apptest.NearA).Want(200, `{"points":[{"poi":"a"},{"poi":"b"}]}`)
	follower.Draw("ann", "k", apptest.DrawA).Want(200, `{"result":"won"}`)
	ledger := builder.Stores().Ledger
	_, err := ledger.Pause(t.Context(), "spring", "")
	apptest.Must(t, err)
	follower.Draw("bo", "k", apptest.DrawA).Refused(409, "not_live", "paused")
	_, err = ledger.Resume(t.Context(), "spring", "")
	apptest.Must(t, err)

	builder.Apply(apptest.Edit(apptest.Campaign, "春节", "Less", "stock: 3", "stock: 1"))
	follower.Draw("bo", "k", apptest.DrawA).Refused(409, "sold_out", "gone")
	follower.SetTime("2027-02-01T11:30:30+08:00")
	follower.Draw("bo", "k", apptest.DrawA).Refused(503, "unavailable", "behind")
	line.Mend()
	awaitName(t, follower, "Less")
}

func TestOnlyTheSecretOpensTheClustersRoutes(t *testing.T) {
	t.Parallel()
	database := testrig.MySQLURL(t)
	builder := apptest.Start(t, member(database)).OpenTown()
	stranger := member(database, builder.URL)
	stranger.Cluster.Secret = "the secret of another cluster"
	n := apptest.Start(t, stranger)
	if err := n.Server.Refresh(t.Context()); err == nil || !strings.Contains(err.Error(), "the same --cluster-secret") {
		t.Errorf("got %v", err)
	}
	n.Get("/readyz").Refused(503, "unavailable", "no generation")
}

func TestFollowersStepBackOnlyInANewEpoch(t *testing.T) {
	t.Parallel()
	database := testrig.MySQLURL(t)
	builder := apptest.Start(t, member(database)).OpenTown()
	follower := apptest.Start(t, member(database, builder.URL))
	builder.Apply(apptest.Edit(apptest.Campaign, "春节", "Later"))
	awaitName(t, follower, "Later")

	execute(t, database, "DELETE FROM publications WHERE revision = 2") // as a restore would
	awaitName(t, builder, "春节")
	apptest.Eventually(t, "the follower has turned the old generation down", func() bool {
		err := follower.Server.Refresh(t.Context())
		return err != nil && strings.Contains(err.Error(), "older")
	})
	awaitName(t, follower, "Later")
	_, err := builder.Stores().Desk.AfterRestore(t.Context(), apptest.Owner(), admin.Restoration{})
	apptest.Must(t, err)
	awaitName(t, follower, "春节")
}

// One draw an hour is allowed on each node, so a 429 shows who served.
func TestAPlayersDrawsMeetOnOneNode(t *testing.T) {
	t.Parallel()
	settings := member(testrig.MySQLURL(t))
	settings.Cluster.Advertise, settings.Limits = apptest.OwnAddress, api.Limits{Player: limit.Rate{Count: 1, Per: time.Hour}}
	a := apptest.Start(t, settings).OpenTown()
	b := apptest.Start(t, settings)
	b.Refresh()
	routes, players := lottery.NewRoutes([]string{a.URL, b.URL}), 0
	playerOf := func(owner *apptest.Node) string {
		for {
			if players++; routes.Owner(fmt.Sprint(players)) == owner.URL {
				return fmt.Sprint(players)
			}
		}
	}
	meet := func(owner, other *apptest.Node) bool {
		player := playerOf(owner)
		other.Draw(player, "k", tooFar)
		return owner.Draw(player, "k", tooFar).Status == 429
	}
	apptest.Eventually(t, "both nodes know of each other", func() bool { return meet(a, b) && meet(b, a) })

	player := playerOf(b)
	won := a.Draw(player, "k", apptest.DrawA).Want(200, `{"result":"won"}`)
	b.Stop()
	a.Draw(player, "k", apptest.DrawA).Want(200, won.Body)
}

// The node takes a proxy to itself for another node, so forwarding twice would loop.
func TestAForwardedDrawIsNotForwardedAgain(t *testing.T) {
	t.Parallel()
	settings := member(testrig.MySQLURL(t))
	settings.Cluster.Advertise = "http://127.0.0.1:1"
	n := apptest.Start(t, settings).OpenTown("stock: 3", "stock: 100")
	line := testrig.NewProxy(t, n.URL)
	_, err := n.Stores().Ledger.Join(t.Context(), "itself by another name", line.URL)
	apptest.Must(t, err)
	players := 0
	apptest.Eventually(t, "a draw has been forwarded", func() bool {
		players++
		n.Draw(fmt.Sprint(players), "k", tooFar).Refused(409, "too_far", "")
		return line.Connections() > 0
	})
	if got := line.Connections(); got != 1 {
		t.Errorf("one draw took %d connections", got)
	}
	metrics := fetch(t, n.URL+"/metrics", n.AdminToken(admin.Grant{Name: "scraper", Role: admin.Viewer}), 200)
	if want := fmt.Sprintf(`redrain_request_duration_seconds_count{route="/v1/draws"} %d`+"\n", players); !strings.Contains(metrics, want) {
		t.Errorf("a forwarded draw does not count once: want %s", want)
	}
}

// A 429 would tell the player that the key is unused.
func TestADrawThatItsOwnerMayHaveMadeIsNotRefusedByTheLimit(t *testing.T) {
	t.Parallel()
	settings := member(testrig.MySQLURL(t))
	settings.Cluster.Advertise, settings.Limits.Player = "http://127.0.0.1:1", limit.Rate{Count: 1, Per: time.Hour}
	n := apptest.Start(t, settings).OpenTown()
	var asked atomic.Bool
	owner := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		asked.Store(true)
		panic(http.ErrAbortHandler)
	}))
	defer owner.Close()
	_, err := n.Stores().Ledger.Join(t.Context(), "silent", owner.URL)
	apptest.Must(t, err)
	var players int
	var last apptest.Answer
	apptest.Eventually(t, "a draw has been forwarded", func() bool {
		players++
		n.Get("/v1/me/items", apptest.Bearer(fmt.Sprint(players))).Want(200, `{}`)
		last = n.Draw(fmt.Sprint(players), "k", tooFar)
		return asked.Load()
	})
	last.Refused(503, "unavailable", "send the same request again")
}

func TestAForwardedDrawNeedsTheAudienceToo(t *testing.T) {
	t.Parallel()
	settings := member("")
	settings.TokenAudience = "rain"
	n := apptest.Start(t, settings).OpenTown()
	otherNode := settings.Cluster.Secret.Client()
	defer otherNode.CloseIdleConnections()
	for audience, want := range map[string]int{"rain": 200, "shop": 401, "": 401} {
		signed, err := token.NewKeyring(apptest.Secret, "", n.Now).WithAudience(audience).Sign(token.Player{ID: "ann"}, time.Hour)
		apptest.Must(t, err)
		draw, err := http.NewRequestWithContext(t.Context(), http.MethodPost, n.URL+cluster.DrawsPath, strings.NewReader(apptest.DrawA))
		apptest.Must(t, err)
		draw.Header = http.Header{"Authorization": {"Bearer " + signed}, "Idempotency-Key": {"k"}}
		response, err := otherNode.Do(draw)
		apptest.Must(t, err)
		apptest.Must(t, response.Body.Close())
		if response.StatusCode != want {
			t.Errorf("a token for %q gets %d, want %d", audience, response.StatusCode, want)
		}
	}
}
