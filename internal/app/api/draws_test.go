package api_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redrain/redrain/internal/app/api"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/internal/limit"
	"github.com/redrain/redrain/lottery"
)

const won = `{"result":"won"}`

func quote(t testing.TB, text string) string {
	t.Helper()
	quoted, err := json.Marshal(text)
	apptest.Must(t, err)
	return string(quoted)
}

func drawWith(edits ...string) string { return apptest.Edit(apptest.DrawA, edits...) }

func TestEachKindOfResult(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		edits []string
		want  string
	}{
		"item": {nil, `{"result":"won","award":{"campaign":"spring","task":"rain","poi":"a","prize":"card","kind":"item","name":"福卡",
			"status":"won","won_at":"2027-02-01T03:30:00Z","expires_at":null,"count":1,"amount":null,"code":null}}`},
		"cash": {
			[]string{"prizes:", "currency: CNY\nprizes:", "kind: item", "kind: cash, min: 1, max: 20", "stock: 3", "stock: 1, budget: 19.99"},
			`{"award":{"kind":"cash","amount":1999,"currency":"CNY","expires_at":"2027-02-08T03:30:00Z","count":null}}`,
		},
		"coupon": {
			[]string{"prizes:", "merchants: [{id: cafe, name: Café}]\nprizes:", "kind: item", "kind: coupon, merchant: cafe, expires: 2027-03-01 00:00"},
			`{"award":{"kind":"coupon","merchant":"cafe","expires_at":"2027-02-28T16:00:00Z"}}`,
		},
		"miss": {[]string{"chance: 1", "chance: 0.000000001"}, `{"result":"missed","award":null}`},
	} {
		t.Run(name, func(t *testing.T) {
			n, ann := town(t, c.edits...), apptest.Bearer("ann")
			first := n.Draw("ann", "k", apptest.DrawA).Want(200, c.want)
			n.Draw("ann", "k", apptest.DrawA).Want(200, first.Body)
			n.Get("/v1/me/awards", ann).Want(200, `{"awards":[`+first.Text("award")+`],"next_cursor":null}`)
			n.Get("/v1/me/tries?campaign=spring", ann).Want(200, `{"tries":[{"task":"rain","poi":"a","left":0}]}`)
			if hasCode := first.Text("award.code") != ""; hasCode != (name == "coupon") {
				t.Errorf("only a coupon has a code: %s", first.Body)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	n := town(t, "prizes:", "claim_radius: 50\nprizes:")
	inGCJ02 := drawWith("31.1774276", "31.175304", "121.5272106", "121.531542")
	n.Draw("ann", "k", drawWith("spring", "autumn")).Refused(404, "not_found", "autumn")
	n.Draw("ann", "k", drawWith("rain", "snow")).Refused(404, "not_found", "snow")
	n.Draw("ann", "k", drawWith(`"a"`, `"A"`)).Refused(404, "not_found", `"A"`)
	n.Draw("ann", "k", drawWith(`"a"`, `"b"`, "}", `,"accuracy":500}`)).Want(409, `{"code":"too_far","distance":111,"hint":null}`)
	if answer := n.Draw("ann", "k", inGCJ02).Refused(409, "too_far", "50 m"); answer.Text("hint") == "" {
		t.Errorf("no hint at the datum: %s", answer.Body)
	}
	// No refusal has used the key or the try.
	n.Draw("ann", "k", apptest.Edit(inGCJ02, "}", `,"datum":"gcj02"}`)).Want(200, won)
	n.Draw("ann", "k2", drawWith(`"a"`, `"c"`, "31.1774276", "31.2", "121.5272106", "121.45")).Refused(409, "too_fast", "km/h")
	n.Draw("ann", "k2", apptest.DrawA).Refused(409, "already_tried", "no try left")

	n.SetTime("2027-02-01T12:00:00+08:00")
	closed := n.Draw("ann", "k2", apptest.DrawA).Want(409, `{"code":"not_live","retry_at":"2027-02-01T11:00:00Z"}`)
	if wait := closed.Header.Get("Retry-After"); wait != "25200" {
		t.Errorf("Retry-After is %q, want the seven hours until the next round", wait)
	}
	n.SetTime("2027-02-01T19:00:00+08:00")
	n.Get("/v1/me/tries?campaign=spring", apptest.Bearer("ann")).Want(200, `{"tries":[]}`)
	n.Draw("ann", "k2", apptest.DrawA).Want(200, `{"award":{"count":2}}`)
}

func TestOneKeyHasOneAnswer(t *testing.T) {
	t.Parallel()
	apptest.EachDatabase(t, func(t *testing.T, n *apptest.Node) {
		first := n.OpenTown().Draw("oAbc", "k", apptest.DrawA).Want(200, won)
		n.Draw("oAbc", `"k"`, drawWith("31.1774276", "31.1774546")).Want(200, first.Body)
		n.Draw("oAbc", "k", drawWith(`"a"`, `"b"`)).Refused(422, "key_reused", `point "a"`)
		n.Draw("oAbc", "K", apptest.DrawA).Refused(409, "already_tried", "")
		if other := n.Draw("oabc", "k", apptest.DrawA).Want(200, won); other.Text("id") == first.Text("id") {
			t.Error("oabc was given oAbc's answer")
		}
		n.Get("/v1/me/awards/"+first.Text("award.id"), apptest.Bearer("oAbc")).Want(200, first.Text("award"))
		n.Get("/v1/me/awards/"+first.Text("award.id"), apptest.Bearer("oabc")).Refused(404, "not_found", "no award")

		n.ImportPOIs("shops", apptest.Edit(apptest.Shops, "a,Tea", "d,Tea"))
		n.Refresh()
		n.Draw("oAbc", "k", apptest.DrawA).Want(200, first.Body)
		n.Draw("oAbc", "new", apptest.DrawA).Refused(404, "not_found", "no point")
		n.SetTime("2027-02-03T23:59:59+08:00")
		n.Refresh()
		n.Draw("oAbc", "k", apptest.DrawA).Want(200, first.Body)
	})
}

func TestAHundredPlayersAtTheLastPrize(t *testing.T) {
	t.Parallel()
	apptest.EachDatabase(t, func(t *testing.T, n *apptest.Node) {
		n.OpenTown("stock: 3", "stock: 1")
		var players sync.WaitGroup
		var awards atomic.Int64
		for i := range 100 {
			players.Go(func() {
				if answer := n.Draw(strconv.Itoa(i), "k", apptest.DrawA); answer.Text("result") != "won" {
					answer.Refused(409, "sold_out", "")
				}
				if n.Get("/v1/me/awards", apptest.Bearer(strconv.Itoa(i))).Text("awards") != "[]" {
					awards.Add(1)
				}
			})
		}
		players.Wait()
		if awards.Load() != 1 {
			t.Errorf("%d players hold an award, want 1", awards.Load())
		}
		apptest.Eventually(t, "the points leave the map", func() bool { return n.Get(nearby).Text("points") == "[]" })
		n.Get("/v1/districts").Want(200, `{"districts":[{"id":"01001","remaining":1},{"id":"east","remaining":0}]}`)
	})
}

func TestADistrictKeepsItsLeadingZero(t *testing.T) {
	t.Parallel()
	n := town(t, "    per:", "    districts: [01001]\n    per:")
	n.Get("/v1/districts").Want(200, `{"districts":[{"id":"01001"}]}`)
	n.Get("/v1/districts/east").Want(200, `{"remaining":0,"tasks":[],"next_round":null}`)
	n.Get(nearby).Want(200, `{"points":[]}`)
	n.Draw("ann", "k", apptest.DrawA).Refused(409, "not_live", "outside the districts")
}

func TestAwardsComeInPagesNewestFirst(t *testing.T) {
	t.Parallel()
	apptest.EachDatabase(t, func(_ *testing.T, n *apptest.Node) {
		n.OpenTown("stock: 3", "stock: 9", "    per:", "    tries: 9\n    per:")
		for i := range 4 {
			n.SetTime(fmt.Sprintf("2027-02-01T11:30:0%d+08:00", i))
			n.Draw("ann", strconv.Itoa(i), apptest.DrawA).Want(200, won)
		}
		ann := apptest.Bearer("ann")
		cursor := n.Get("/v1/me/awards?limit=2", ann).Want(200, `{"awards":[{"count":4},{"count":3}]}`).Text("next_cursor")
		n.Draw("ann", "between-pages", apptest.DrawA).Want(200, won)
		n.Get("/v1/me/awards?limit=2&cursor="+cursor, ann).Want(200, `{"awards":[{"count":2},{"count":1}],"next_cursor":null}`)
		n.Get("/v1/me/items", ann).Want(200, `{"items":[{"campaign":"spring","prize":"card","count":5}]}`)
		n.Get("/v1/me/tries?campaign=spring", ann).Want(200, `{"tries":[{"left":4}]}`)
	})
}

func TestAKeyIsLookedUpWithoutARoll(t *testing.T) {
	t.Parallel()
	n, ann := town(t, "tasks:", "tasks:\n  - {id: air, pois: shops, drops: [{prize: card, chance: 0.000000001, stock: 1}]}"), apptest.Bearer("ann")
	const key, none = "../a+b&c%", `{"draw":null}`
	lookUp := "/v1/me/draw?key=" + url.QueryEscape(key)
	n.Get(lookUp, ann).Want(200, none)
	n.Get("/v1/me/tries?campaign=spring", ann).Want(200, `{"tries":[]}`)

	win, miss := n.Draw("ann", key, apptest.DrawA).Want(200, won), n.Draw("ann", "m", drawWith("rain", "air")).Want(200, `{"result":"missed"}`)
	n.SetTime("2027-02-04T00:00:00+08:00") // the campaign is over
	n.Get(lookUp, ann).Want(200, `{"draw":`+win.Body+`}`)
	n.Get("/v1/me/draw?key=%22m%22", ann).Want(200, `{"draw":`+miss.Body+`}`)
	n.Get(lookUp, apptest.Bearer("bo")).Want(200, none)

	n.Get(lookUp).Refused(401, "unauthorized", "token")
	for query, cause := range map[string]string{"": "1 to 128", "key=a+b": "visible ASCII", "key=a&key=b": "2 times", "key=" + strings.Repeat("k", 129): "1 to 128"} {
		n.Get("/v1/me/draw?"+query, ann).Refused(400, "invalid_request", cause)
	}
}

func TestEachKindOfAwardHasItsFields(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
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
	t.Parallel()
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
