package node_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/app/api"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/internal/testrig"
)

func awaitText(t *testing.T, c *apptest.Client, target, path, want string) {
	t.Helper()
	apptest.Eventually(t, path+" of "+target+" is "+want, func() bool { return c.Get(target).Text(path) == want })
}

func TestOperatorsForceEachStep(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it waits for the node to poll each step")
	}
	apptest.EachDatabase(t, func(t *testing.T, n *apptest.Node) {
		token := n.OpenTown().AdminToken(admin.Grant{Name: "olga", Role: admin.Operator})
		olga := n.AdminWith(token)
		force := func(step, refreshAfter string) {
			olga.Post("/admin/api/overload", `{"step":"`+step+`"}`).Want(200, `{"step":"`+step+`","by":"olga"}`)
			awaitText(t, n.Client, nearby, "refresh_after", refreshAfter)
		}
		olga.Get("/admin/api/overload").Want(200, `{"step":"auto"}`)
		olga.Post("/admin/api/overload", `{"step":"panic"}`).Refused(400, "invalid_request", "older-counts")
		force("older-counts", "30")
		force("slow-refresh", "15")
		n.Draw("ann", "k", apptest.DrawA).Want(200, `{"result":"won"}`)

		force("shed", "30")
		force("shed", "30")
		if n.Draw("bo", "k", apptest.DrawA).Refused(503, "overloaded", "did nothing").Header.Get("Retry-After") == "" {
			t.Error("a dropped draw has no Retry-After")
		}
		n.Get("/v1/me/items", apptest.Bearer("ann")).Refused(503, "overloaded", "busy")
		n.Get("/readyz").Want(200, `{}`)
		if metrics := fetch(t, n.URL+"/metrics", token, 200); !strings.Contains(metrics, "redrain_overload_step 3\n") || !strings.Contains(metrics, "redrain_overload_forced 1\n") {
			t.Error("the metrics do not show the step")
		}
		awaitText(t, olga, "/admin/api/status", "nodes.0.overload_step", "shed")

		force("auto", "5")
		n.Get("/v1/me/awards", apptest.Bearer("bo")).Want(200, `{"awards":[]}`)
		olga.Get("/admin/api/audit?action=overload.set").Want(200, `{"entries":[{"before":{"step":"shed"},"after":{"step":"auto"}},{},{},{}]}`)
	})
}

func TestAFlagForcesAStepOnOneNode(t *testing.T) {
	t.Parallel()
	n := apptest.Start(t, node.Settings{Overload: node.OverloadSettings{Step: "shed"}}).OpenTown()
	n.Draw("ann", "k", apptest.DrawA).Refused(503, "overloaded", "busy")
	n.Get(nearby).Want(200, `{"refresh_after":30,"points":[{},{}]}`)
}

func stallLedger(t *testing.T, url string) (db *sqldb.DB, resume func()) {
	db, err := sqldb.OpenMySQL(url)
	apptest.Must(t, err)
	stall, err := db.Conn(t.Context())
	apptest.Must(t, err)
	t.Cleanup(func() { apptest.Must(t, errors.Join(stall.Close(), db.Close())) })
	_, err = stall.ExecContext(t.Context(), "LOCK TABLES players WRITE, draws WRITE, awards WRITE")
	apptest.Must(t, err)
	return db, func() {
		_, err := stall.ExecContext(t.Context(), "UNLOCK TABLES")
		apptest.Must(t, err)
	}
}

func TestAStalledLedgerDegradesTheNodeAndDropsWhatWaits(t *testing.T) {
	settings := node.Settings{DatabaseURL: testrig.MySQLURL(t), Limits: api.Limits{MaxWait: 200 * time.Millisecond}, Overload: node.OverloadSettings{Step: "auto"}}
	n := apptest.Start(t, settings).OpenTown("stock: 3", "stock: 99")
	db, resume := stallLedger(t, settings.DatabaseURL)

	var requests sync.WaitGroup
	defer requests.Wait()
	defer resume()
	// A burst may fit into fewer batches than the node has lanes, and then no draw waits. So they keep coming.
	const most = 400
	draws, reads := make(chan apptest.Answer, most), make(chan apptest.Answer, most)
	for i := 0; len(draws) == 0 || len(reads) == 0 || n.Get(nearby).Text("refresh_after") != "30"; i++ {
		if i == most {
			t.Fatalf("of %d each, %d draws and %d reads were dropped, and refresh_after is %s", most, len(draws), len(reads), n.Get(nearby).Text("refresh_after"))
		}
		requests.Go(func() { draws <- n.Draw(fmt.Sprint(i), "k", apptest.DrawA) })
		requests.Go(func() { reads <- n.Get("/v1/me/awards", apptest.Bearer("ann")) })
		time.Sleep(20 * time.Millisecond)
	}
	(<-reads).Refused(503, "overloaded", "busy")
	(<-draws).Refused(503, "overloaded", "busy")

	resume()
	requests.Wait()
	close(draws)
	awaitText(t, n.Client, nearby, "refresh_after", "5")
	told, held := 0, 0
	for draw := range draws {
		if draw.Status == http.StatusOK {
			told++
		} else {
			draw.Refused(503, "overloaded", "busy")
		}
	}
	if apptest.Must(t, db.Get(&held, "SELECT COUNT(*) FROM draws")); held != told || told == 0 {
		t.Errorf("%d draws were answered, and %d made", told, held)
	}
}

func TestSheddingShortensTheQueues(t *testing.T) {
	t.Parallel()
	settings := node.Settings{DatabaseURL: testrig.MySQLURL(t), Overload: node.OverloadSettings{Step: "auto"}} // and no wait is too long
	n := apptest.Start(t, settings).OpenTown()
	_, resume := stallLedger(t, settings.DatabaseURL)
	var requests sync.WaitGroup
	defer requests.Wait()
	defer resume()
	for _, kind := range []struct {
		fullQueue int
		ask       func(player string) apptest.Answer
	}{
		{4096, func(player string) apptest.Answer { return n.Draw(player, "k", apptest.DrawA) }},
		{1024, func(player string) apptest.Answer { return n.Get("/v1/me/awards", apptest.Bearer(player)) }},
	} {
		answers := make(chan apptest.Answer, kind.fullQueue)
		for i := 0; i < kind.fullQueue && len(answers) == 0; i++ {
			requests.Go(func() { answers <- kind.ask(fmt.Sprint(i)) })
			time.Sleep(2 * time.Millisecond)
		}
		(<-answers).Refused(503, "overloaded", "busy")
	}
}
