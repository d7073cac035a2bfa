package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/redrain/redrain/internal/app/api"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/internal/limit"
	"github.com/redrain/redrain/lottery"
)

func TestEachKindOfAwardHasItsFields(t *testing.T) {
	for kind, c := range map[string]struct{ prize, drop, award, items string }{
		"cash":   {"cash, min: 1.234, max: 1.234", "stock: 3, budget: 3.702", `"amount":1234,"currency":"KWD","expires_at":"2027-02-08T03:30:00Z"`, ``},
		"coupon": {"coupon, codes: imported, expires: 2027-03-01", "stock: 3", `"code":"007","expires_at":"2027-02-28T16:00:00Z"`, ``},
		"item":   {"item", "stock: 3", `"count":1,"expires_at":null`, `{"campaign":"spring","prize":"card","count":1}`},
	} {
		t.Run(kind, func(t *testing.T) {
			n := apptest.Start(t, node.Settings{}).OpenTown("kind: item", "kind: "+c.prize, "stock: 3", c.drop, "prizes:", "currency: KWD\nprizes:")
			if kind == "coupon" {
				n.Get("/v1/nearby?"+apptest.NearA).Want(200, `{"points":[]}`)
				_, err := n.Stores().Ledger.ImportCodes(t.Context(), strings.NewReader("007"), lottery.CodeOptions{Campaign: "spring", Prize: "card"})
				apptest.Must(t, err)
				n.Refresh()
				n.Get("/v1/districts/east").Want(200, `{"remaining":1}`)
			}
			award := fmt.Sprintf(`{"kind":%q,"status":"won",%s}`, kind, c.award)
			n.Draw("ann", "k", apptest.DrawA).Want(200, `{"award":`+award+`}`)
			n.Get("/v1/me/awards", apptest.Bearer("ann")).Want(200, `{"awards":[`+award+`]}`)
			n.Get("/v1/me/items", apptest.Bearer("ann")).Want(200, `{"items":[`+c.items+`]}`)
		})
	}
}

func TestARefusalSaysWhenToComeBack(t *testing.T) {
	for code, c := range map[string]struct {
		edits []string
		after string
	}{
		"cooling_down":  {[]string{"prizes:", "limits: {cooldown: 90s}\nprizes:"}, "90"},
		"limit_reached": {[]string{"prizes:", "limits: {wins_per_day: 1}\nprizes:"}, "45000"},
		"held_back":     {[]string{"stock: 3", "stock: 3, pace: 1/m"}, "60"},
	} {
		t.Run(code, func(t *testing.T) {
			n := apptest.Start(t, node.Settings{}).OpenTown(append(c.edits, "pois: shops", "pois: shops\n    tries: 2")...)
			n.Draw("ann", "1", apptest.DrawA).Want(200, `{"result":"won"}`)
			answer := n.Draw("ann", "2", apptest.DrawA).Refused(409, code, "")
			if wait := apptest.Time(t, answer.Text("retry_at")).Sub(n.Now()); answer.Header.Get("Retry-After") != c.after || fmt.Sprint(wait.Seconds()) != c.after {
				t.Errorf("got Retry-After %s and %s, want %s s", answer.Header.Get("Retry-After"), answer.Body, c.after)
			}
		})
	}
}

func TestPausesAndBlocksStopDraws(t *testing.T) {
	apptest.EachDatabase(t, func(t *testing.T, n *apptest.Node) {
		ledger := n.OpenTown("prizes:", "limits: {max_accuracy: 50}\nprizes:").Stores().Ledger
		must := func(_ bool, err error) { apptest.Must(t, err) }
		must(ledger.Pause(t.Context(), "spring", "rain"))
		must(ledger.SetBlocked(t.Context(), "bo", true))
		n.Draw("ann", "k", apptest.DrawA).Refused(409, "not_live", "paused")
		n.Draw("bo", "k", apptest.DrawA).Refused(403, "blocked", "blocked")
		n.Refresh()
		n.Get("/v1/nearby?"+apptest.NearA).Want(200, `{"points":[]}`)
		n.Get("/v1/campaigns").Want(200, `{"campaigns":[{"paused":false,"tasks":[{"paused":true}]}]}`)

		must(ledger.Resume(t.Context(), "spring", "rain"))
		n.Draw("ann", "k", apptest.DrawA).Refused(409, "inaccurate", "50 m")
		n.Draw("ann", "k", apptest.Edit(apptest.DrawA, "}", `,"accuracy":50}`)).Want(200, `{"result":"won"}`)
	})
}

func TestRequestsAreLimitedForEachPlayer(t *testing.T) {
	n := apptest.Start(t, node.Settings{Limits: api.Limits{Player: limit.Rate{Count: 1, Per: time.Minute}}}).OpenTown()
	n.Get("/v1/me/items", apptest.Bearer("ann")).Want(200, `{}`)
	if answer := n.Draw("ann", "k", apptest.DrawA).Refused(429, "rate_limited", "player"); answer.Header.Get("Retry-After") != "60" {
		t.Errorf("Retry-After is %q", answer.Header.Get("Retry-After"))
	}
	n.Draw("bo", "k", apptest.DrawA).Want(200, `{"result":"won"}`)
	n.Get("/v1/nearby?"+apptest.NearA).Want(200, `{}`)
	n.SetTime("2027-02-01T11:31:00+08:00")
	n.Draw("ann", "k", apptest.DrawA).Want(200, `{"result":"won"}`)
}

func TestAddressesAreForwardedOnlyByNamedProxies(t *testing.T) {
	for proxy, second := range map[string]int{"127.0.0.1": http.StatusOK, "192.0.2.1": http.StatusTooManyRequests} {
		limits := api.Limits{Address: limit.Rate{Count: 1, Per: time.Minute}}
		apptest.Must(t, limits.Proxies.UnmarshalText([]byte(proxy)))
		n := apptest.Start(t, node.Settings{Limits: limits}).OpenTown()
		n.Get("/v1/districts", "X-Forwarded-For: 203.0.113.1").Want(200, `{}`)
		n.Get("/v1/nearby?"+apptest.NearA, "X-Forwarded-For: 203.0.113.2").Want(second, `{}`)
		n.Get("/v1/me/items", "X-Forwarded-For: 203.0.113.1").Refused(429, "rate_limited", "address")
		n.Get("/readyz").Want(200, `{}`)
	}
}

func TestADrawRightAfterAnApplyDoesNotFail(t *testing.T) {
	n := apptest.Start(t, node.Settings{})
	n.Refresh()
	n.ImportPOIs("shops", apptest.Shops)
	campaign := apptest.Edit(apptest.Campaign, "per: [district, round]", "")
	n.Apply(campaign)
	n.Draw("ann", "k", apptest.DrawA).Want(200, `{"result":"won"}`)
	n.ImportPOIs("more", apptest.Shops)
	n.Apply(apptest.Edit(campaign, "pois: shops", "pois: more"))
	n.Draw("bo", "k", apptest.DrawA).Want(200, `{"result":"won"}`)
}
